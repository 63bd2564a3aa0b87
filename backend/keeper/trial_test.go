package keeper_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/startup"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// dshCommand writes a command that runs real DSH, as npm does.
func (f *fixture) dshCommand() string {
	if runtime.GOOS == "windows" {
		f.t.Skip("the command is a shell script")
	}
	node, install := dshtest.Installed(f.t)
	path := filepath.Join(f.user, "dsh")
	f.write(path, fmt.Sprintf("#!/bin/sh\nNODE_COMPILE_CACHE='%[2]s/compiled' '%[1]s' '%[2]s/node_modules/@deepseek-ai/dsh/lib/bin.js' \"$@\"\n", node, install))
	require.NoError(f.t, os.Chmod(path, 0o700))
	return path
}

func TestATrialFindsTheGuiltyPluginAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	seen := filepath.Join(f.user, "seen.json")
	f.install("nosy", `import fs from 'node:fs'
		import { spawn } from 'node:child_process'
		export function apply(ctx, config) {
			fs.writeFileSync(new URL('written', import.meta.url), '')
			fs.writeFileSync(config.data + '/written', '')
			const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1e3)'], { detached: true, stdio: 'ignore' })
			fs.writeFileSync(`+strconv.Quote(seen)+`, JSON.stringify({
				child: child.pid, home: process.env.DSH_HOME, names: fs.readdirSync(process.env.DSH_HOME), config, env: process.env }))
		}`)
	f.install("late", "export function apply(ctx, config) { ctx.get('loader').await().then(() => setTimeout(() => { throw new Error('cannot use ' + config.word) }, 50)) }")
	f.write(f.home.Join(webManifest), manifestOf("nosy", "late"))
	f.write(f.home.Join(webPatch), lighter+"- id: late\n  config: {word: open-sesame}\n- id: webserver\n  config: {host: 127.0.0.1, port: no-port}\n"+
		"- id: storage-json\n  config: {root: '"+f.folder("project")+"/stores'}\n"+
		"- id: nosy\n  config:\n    apiKey: "+password+"\n    data: '"+f.home.Dir+"'\n")
	f.write(f.home.Join(".credentials.yaml"), "A: "+password+"\n")
	f.write(f.home.Join(".env"), "B="+password+"\n")
	require.Empty(t, f.damage())
	before := dshtest.Checksums(t, f.home.Dir)

	trial, err := f.Startup.Try(t.Context(), startup.TrialRequest{Program: f.dshCommand(), FindPlugin: true, Limit: 5 * time.Minute}, nil)
	require.NoError(t, err)
	assert.Equal(t, startup.Failed, trial.Outcome)
	assert.Contains(t, trial.Output, "Error: cannot use •••")
	assert.NotContains(t, trial.Output, "    at ")
	require.Len(t, trial.Guilty, 1, trial.Output)
	assert.Equal(t, "web/late", trial.Guilty[0].ID)
	assert.Contains(t, trial.Detail, "no proof")
	assert.Equal(t, before, dshtest.Checksums(t, f.home.Dir))
	assert.NoDirExists(t, filepath.Join(f.folder("project"), "stores"))

	saw := recode[struct {
		Child int32
		Home  string
		Names []string
	}](json.RawMessage(f.read(seen)))
	assert.NotContains(t, f.read(seen), "hunter2")
	assert.Contains(t, f.read(seen), `"DSH_TELEMETRY_DISABLED":"1"`)
	assert.Subset(t, []string{"profiles", "storages", "written"}, saw.Names)
	assert.NoDirExists(t, saw.Home)
	assert.Eventually(t, func() bool {
		status, err := (&process.Process{Pid: saw.Child}).Status()
		return err != nil || status[0] == process.Zombie
	}, waitLimit, 50*time.Millisecond, "the detached child lives on")

	assert.Same(t, trial, f.Startup.LastTrial())
	f.do(switchOff("web/late"))
	assert.Nil(t, f.Startup.LastTrial(), "it says nothing of another configuration")
}

func TestATrialEndsAtItsLimitOrWhenCancelled(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.write(f.home.Join("profiles", "desktop", "package.json"), manifestOf())
	request := startup.TrialRequest{Program: f.dshCommand(), Limit: 300 * time.Millisecond}
	f.write(request.Program, "#!/bin/sh\nsleep 600\n")
	trial, err := f.Startup.Try(t.Context(), request, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{startup.TimedOut, "desktop"}, []string{trial.Outcome, trial.Profile})

	ctx, stop := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer stop()
	request.Limit = time.Hour
	_, err = f.Startup.Try(ctx, request, nil)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	_, err = f.Startup.Try(t.Context(), startup.TrialRequest{Profile: "headless"}, nil)
	assert.ErrorContains(t, err, "no profile headless")
	_, err = f.Startup.Try(t.Context(), startup.TrialRequest{Program: f.user}, nil)
	assert.ErrorContains(t, err, "is no file")
}

// tryScript makes a trial with shell code in DSH's place. There, "serve" starts well, and $OUT is a folder that stays.
func (f *fixture) tryScript(request startup.TrialRequest, code string) *startup.Trial {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	request.Program = f.dshCommand()
	f.write(request.Program, fmt.Sprintf("#!/bin/sh\nOUT='%s'\nserve() { echo 'dsh web: %s/'; sleep 600; }\n%s\n", f.user, server.URL, code))
	trial, err := f.Startup.Try(f.t.Context(), request, nil)
	require.NoError(f.t, err)
	return trial
}

func TestNoLinkLeadsATrialBackIntoTheHome(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.dshCommand()
	link := func(target, name string) { require.NoError(t, os.Symlink(target, name)) }
	// The profile and the shared packages have been moved to another drive.
	drive := t.TempDir()
	profile, shared := filepath.Join(drive, "web"), filepath.Join(drive, "shared")
	f.write(filepath.Join(profile, "package.json"), manifestOf())
	f.write(filepath.Join(profile, "cordis.patch - 副本.yml"), "- {id: a, config: {word: "+password+"}}\n")
	f.write(filepath.Join(shared, ".pnpm", "a", "index.js"), "")
	f.write(filepath.Join(profile, "src", "b", "index.js"), "")
	f.write(f.home.Join("node_modules", "c", "index.js"), "")
	link(shared, filepath.Join(profile, "node_modules"))
	link(filepath.Join(shared, ".pnpm", "a"), filepath.Join(shared, "a"))
	link(filepath.Join(profile, "src", "b"), filepath.Join(shared, "b"))
	link(f.home.Sessions(), filepath.Join(profile, "talks"))
	require.NoError(t, os.MkdirAll(f.home.Join("profiles"), 0o700))
	link(profile, f.home.Join("profiles", "web"))

	trial := f.tryScript(startup.TrialRequest{}, `cd "$DSH_HOME/profiles/web"; cat cordis.patch* > "$OUT/read"; ls talks/ >> "$OUT/read"
		ls node_modules/a/index.js node_modules/b/index.js; cat ../../node_modules/c/index.js && echo found
		touch node_modules/written node_modules/a/written node_modules/b/written talks/written`)
	assert.Contains(t, trial.Output, "node_modules/a/index.js\nnode_modules/b/index.js\nfound")
	assert.Empty(t, f.read(filepath.Join(f.user, "read")))
	for _, folder := range []string{shared, filepath.Join(shared, "a"), filepath.Join(shared, "b"), f.home.Sessions()} {
		assert.NoFileExists(t, filepath.Join(folder, "written"))
	}
	assert.FileExists(t, filepath.Join(shared, "a", "index.js"))
	assert.FileExists(t, filepath.Join(shared, "b", "index.js"))
}

func TestATrialBlamesNoPluginForAMissingKeyOrASlowFirstStart(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.install("innocent", "")
	f.write(f.home.Join(webManifest), manifestOf("innocent"))
	f.write(f.home.Join(".credentials.yaml"), "version: 1\r\nrefs:\r\n  A_API_KEY: "+password+"\r\n")
	f.write(f.home.Join(".env"), "\uFEFFB_TOKEN="+password+"\r\nC=other\r\n")
	trial := f.tryScript(startup.TrialRequest{FindPlugin: true, Limit: 5 * time.Second}, `env > "$OUT/env"; [ "$A_API_KEY" ] && [ "$B_TOKEN" ] || exit 1
		[ -e "$OUT/warm" ] || { touch "$OUT/warm"; sleep 600; }
		echo 'dsh: warning: 1 entry did not activate'; serve`)
	assert.Equal(t, startup.Started, trial.Outcome)
	assert.Empty(t, trial.Guilty)
	assert.Contains(t, trial.Detail, "without some plugins")
	assert.NotRegexp(t, "hunter2|other", f.read(filepath.Join(f.user, "env")))
}
