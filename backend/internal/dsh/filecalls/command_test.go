package filecalls_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/filecalls"
)

func TestACommandNamesAFileItsFolderOrAPattern(t *testing.T) {
	const nothing, file, folder = filecalls.NamesNothing, filecalls.NamesFile, filecalls.NamesFolder
	for _, system := range []struct {
		tool, cwd, path string
		commands        map[string]filecalls.Reach
	}{
		{"bash", "/home/me/p", "/home/me/p/conf/app.yml", map[string]filecalls.Reach{
			"rm conf/app.yml": file, "sed -i 's/a/b/' ./conf/app.yml": file, "echo x>conf/app.yml": file, "rm /home/me/p/conf/app.yml": file,
			"rm conf/*.yml": file, "rm conf/app.{yml,json}": file, "rm **/a?p.y[am]l": file, `find -name "*.yml" -delete`: file,
			`python -c "open('conf/app.yml','w')"`: file, "tool --out=conf/app.yml": file, `rm "$HOME/p/conf/app.yml"`: file,
			"rm conf/$name.yml": file, "ls conf/app.yml | xargs rm": file, "cat $(rm conf/app.yml)": file, "rm ../p/conf/app.yml": file,
			"rm -rf conf/": folder, "cd conf && make": folder, "prettier --write .": folder, "gofmt -w ./...": folder, "rm -r *": folder,
			"rm -r conf/**": folder, "rm -r /home/me/p": folder, "git reset --hard": folder, "git -C x stash": folder, "rm -r ../p": folder,
			"make": nothing, "cd /home/me/p && npm test": nothing, "rm other/app.yml myapp.yml app.yml.bak": nothing, "rm *.json": nothing,
			". venv/bin/activate; run $X": nothing, "cat conf/app.yml 2>/dev/null | head": nothing, "mkdir -p conf && ls .": nothing,
			"git status; git diff conf": nothing, "run home me": nothing,
		}},
		{"bash", "/p", "/p/my notes/说明 1.txt", map[string]filecalls.Reach{
			`rm 说明\ 1.txt`: file, `rm "说明 1.txt"`: file, `node -e "fs.rmSync('说明 1.txt')"`: file, `rm -r 'my notes'`: folder, "rm notes": nothing,
		}},
		{"bash", "/p", "/p/pages/[id].tsx", map[string]filecalls.Reach{"rm 'pages/[id].tsx'": file}},
		{"bash", "/p", "/etc/tool/rc", map[string]filecalls.Reach{"rm /etc/tool/rc": file, "rm -r /etc/tool": folder, "git stash": nothing}},
		{"pwsh", `C:\My Work\P`, `C:\My Work\P\Conf\App.yml`, map[string]filecalls.Reach{
			`Remove-Item .\CONF\app.YML`: file, `del "c:\my work\p\conf\app.yml"`: file, `Set-Content -Path:conf/App.yml x`: file,
			`Get-ChildItem *.YML -Recurse | Remove-Item`: file, `rm "/c/My Work/P/conf/app.yml"`: file, `ri a.txt,conf\app.yml`: file,
			`[IO.File]::Delete("$PWD\Conf\App.yml")`: file, `cmd /c del %CD%\conf\app.yml`: file,
			`Remove-Item -Recurse Conf\`: folder, `Remove-Item 'C:\My Work\P'`: folder,
			`Set-Location "C:\My Work\P"; dotnet build`: nothing, `Get-Content conf\app.yml 2>$null`: nothing, `del other\app.yml`: nothing,
			`New-Item -ItemType Directory -Force conf | Out-Null`: nothing,
		}},
	} {
		for command, want := range system.commands {
			var reader filecalls.Reader
			reader.Add([]byte(`{"type":"session","cwd":` + quoted(system.cwd) + `}`))
			reader.Add([]byte(`{"type":"tool/call","data":{"callId":"c","name":"` + system.tool + `","arguments":` + quoted(`{"command":`+quoted(command)+`}`) + `}}`))
			assert.Equal(t, want, reader.Shell[0].Names(system.path), command)
		}
	}
}

func called(tool, arguments string) []*filecalls.Command {
	var reader filecalls.Reader
	reader.Add([]byte(`{"type":"session","cwd":"/home/me/work/p"}`))
	reader.Add([]byte(`{"type":"tool/call","data":{"callId":"c","name":"` + tool + `","arguments":` + quoted(arguments) + `}}`))
	return reader.Shell
}

func reaches(command, file string) bool {
	return called("bash", `{"command":`+quoted(command)+`}`)[0].Names(file) != filecalls.NamesNothing
}

func TestNoSpellingHidesAFileFromItsCommand(t *testing.T) {
	for file, commands := range map[string][]string{
		"app/[id]/page.tsx": {`rm app/\[id\]/page.tsx`, `rm app/\[id\]/*.tsx`, "ri app\\`[id`]\\page.tsx"},
		"report (1).txt":    {`rm report\ \(1\).txt`, `rm report\ \(*`},
		"it's.txt":          {`rm it\'s.txt`, `Remove-Item 'it''s.txt'`, `rm 'it'"'"'s.txt'`},
		"my file.txt": {
			`python -c 'import os; os.remove("my file.txt")'`, `bash -c "rm \"my file.txt\""`, `cmd /c "del my^ file.txt"`,
			"# don't keep it\nrm 'my file.txt'", `bash -c 'tool "my f"*'; python -c 'glob("my f*.txt")'`,
		},
		"src/b.txt": {`rm {a.txt,src/b.txt}`, `rm {lib,src}/{a,{b,c}}.txt`, `rm src/[!x].txt`, `rm src/[[:alpha:]].txt`},
		"Makefile": {
			`del /q *.*`, `Get-ChildItem -Recurse | Remove-Item -Force`, `gci -Exclude a,b | % { $_.Delete() }`, `ls | xargs rm`,
			`git ls-files -z | xargs -0 rm`, `find -type f -delete`, `find -not -name "*.go" -delete`, `rm -rf "$PWD"`, `rm -rf ~/work/p`,
			`rm -rf $HOME/work`, `grep -rl old | xargs sed -i s/a/b/`, `for f in $(ls); do fix "$f"; done`, `rm $FILE`, `rm !(keep)`,
			`git restore :/`, `git -C "my dir" checkout main`, `gh pr checkout 12`, `patch -p1 < fix.diff`,
			`python -c "shutil.rmtree(os.getcwd())"`, "rm x" + strings.Repeat("{a,b}", 40),
		},
	} {
		for _, command := range commands {
			assert.True(t, reaches(command, file), command)
		}
	}
	for _, command := range []string{
		`rm "my notes/other.txt"`, `npm test | grep fail`, `ls | sort`, `ls; rm old.txt`, `ls build | xargs rm`, `rm {a,b}.log`,
		`find build -type f -delete`, `git restore other.txt`, `git commit -m "reset it"`, `Remove-Item x -Confirm:$false`,
	} {
		assert.False(t, reaches(command, "my notes/keep.txt"), command)
	}
}

func TestAProgramOrAnUnknownToolCountsAsACommand(t *testing.T) {
	assert.Empty(t, called("grep", `{"path":"config.yml"}`))
	for _, test := range []struct {
		tool, arguments string
		want            filecalls.Reach
	}{
		{"run_code", `{"code":"const fs = await import('node:fs'); fs.unlinkSync('config.yml')"}`, filecalls.NamesFile},
		{"run_code", `{"code":"await tools.write({file_path: 'config.yml', content: 'import os'})"}`, filecalls.NamesNothing},
		{"mcp__files__remove", `{"what":{"paths":["a","config.yml"]}}`, filecalls.NamesFile},
		{"format_project", `{}`, filecalls.NamesNothing},
	} {
		commands := called(test.tool, test.arguments)
		require.Len(t, commands, 1, test.tool)
		assert.Equal(t, test.want, commands[0].Names("config.yml"), test.arguments)
	}
}
