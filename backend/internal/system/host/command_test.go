package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func recogniseLine(line string) (command, bool) {
	return recognise(strings.Split(line, "|"), func() string { return "/opt/node_modules/@deepseek-ai/dsh" })
}

func TestHostsAreRecognised(t *testing.T) {
	for line, want := range map[string]command{
		`node|/usr/local/bin/dsh|web`:                                                 {},
		`/usr/bin/node-22|node_modules/.bin/dsh|--profile|headless|plugin`:            {scripted: true},
		`node|--require|./trace.js|--no-warnings|/x/@deepseek-ai/dsh/lib/bin.js|web`:  {},
		`node|./lib/bin.js|--profile=acp`:                                             {scripted: true},
		`node|/usr/bin/dsh|a-later-command`:                                           {},
		`C:\Node\NODE.EXE|C:\p\node_modules\.bin\\..\@deepseek-ai\dsh\lib\bin.js|web`: {},
		`C:\P\DeepSeek Harness.exe|C:\P\dsh-desktop-host\lib\cli.js|web`:              {},

		`C:\P\DeepSeek Harness.exe|--expose-internals|C:\P\dsh-desktop-host\lib\index.js|C:\P\runtime|D:\我的 DSH\profiles\desktop`: {desktop: true, home: `D:\我的 DSH`},
		`/A/Renamed|--expose-internals|/A/dsh-desktop-host/lib/index.js|/A/runtime|/Users/a/.dsh/profiles/desktop/`:               {desktop: true, home: "/Users/a/.dsh"},
		`/A/DeepSeek Harness|/A/dsh-desktop-host/lib/index.js`:                                                                    {desktop: true},
	} {
		got, isHost := recogniseLine(line)
		assert.True(t, isHost, line)
		assert.Equal(t, want, got, line)
	}
}

func TestLaunchersAndBystandersAreNot(t *testing.T) {
	for _, line := range []string{
		``, `node`, `node|--require`, `npm exec dsh web`,
		`sh|-c|dsh web`, `/bin/sh|/usr/bin/dsh|web`, `sudo|node|/usr/bin/dsh|web`,
		`node|/usr/bin/npx|@deepseek-ai/dsh|web`,
		`vim|/x/dsh-desktop-host/lib/index.js`,
		`node|/x/not-dsh/lib/bin.js|web`, `node|bin.js|web`,
		`node|/usr/bin/dsh|plugin|--profile|web|add|x`, `node|/usr/bin/dsh|--version`, `node|/usr/bin/dsh|web|--dump-config`,
		`C:\P\DeepSeek Harness.exe`, `C:\P\DeepSeek Harness.exe|dsh://open`,
		`C:\P\DeepSeek Harness.exe|--type=renderer|C:\P\dsh-desktop-host\lib\index.js`,
	} {
		_, isHost := recogniseLine(line)
		assert.False(t, isHost, line)
	}
}

func TestHomeFollowsTheHostsEnvironment(t *testing.T) {
	user := userHomeVariable + "=/u"
	for want, environments := range map[string][][]string{
		"/d":            {{user, "DSH_HOME=/d"}},
		"/u/.dsh":       {{user}, {user, "DSH_HOME=  "}, {user, "OLD_DSH_HOME=/d"}},
		"/u/x":          {{user, "DSH_HOME=~/x"}, {user, `DSH_HOME=~\x`}},
		"/u":            {{user, "DSH_HOME=~"}},
		"~x":            {{user, "DSH_HOME=~x"}},
		"/account/.dsh": {{"PATH=/bin"}},
		"":              {nil, {""}},
	} {
		for _, environment := range environments {
			assert.Equal(t, want, filepath.ToSlash(homeIn(environment, func() string { return "/account" })), environment)
		}
	}
}

func TestALinkToDSHsScriptMayHaveAnyName(t *testing.T) {
	script, link := filepath.Join(t.TempDir(), "dsh", "lib", "bin.js"), filepath.Join(t.TempDir(), "assistant")
	require.NoError(t, fsx.Direct.WriteFile(script, nil))
	if err := os.Symlink(script, link); err != nil {
		t.Skip("cannot make links here: ", err)
	}
	_, isHost := recogniseLine("node|" + link + "|web")
	assert.True(t, isHost)
}
