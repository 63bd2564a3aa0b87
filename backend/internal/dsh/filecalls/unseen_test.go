package filecalls

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
)

func shellCommand(text string) *Command {
	return (&pending{Call: Call{Tool: "pwsh"}, arguments: gjson.Parse(fmt.Sprintf(`{"command":%q}`, text))}).asCommand()
}

func TestACommandThatLeavesAProcessRunningIsKnownByItsText(t *testing.T) {
	for _, text := range []string{"npm run dev &", "serve >log 2>&1 & sleep 2; curl x", "(watch &)", `run "a b" & echo $!`, `cmd /c start "" /b node x`, "Start-ThreadJob { x }"} {
		assert.True(t, shellCommand(text).MayKeepRunning, text)
	}
	for _, text := range []string{"a && b 2>&1 |& c &> log", `& "C:\x.exe"; & y; $v = & z`, `git commit -m "this & that"`, "cat >x.c <<EOF\nint a = b & c;\nEOF"} {
		assert.False(t, shellCommand(text).MayKeepRunning, text)
	}
}

func TestOnlyACommandThatCanWriteNoFileOnlyLooks(t *testing.T) {
	for text, want := range map[string]bool{
		"Get-ChildItem -Recurse | Select-String x 2>$null": true, "sleep 30; git status": true,
		"cat a > b": false, "ls | tee b": false, "echo $(rm a)": false, "git stash": false, "": false,
	} {
		assert.Equal(t, want, shellCommand(text).OnlyLooks(), text)
	}
}
