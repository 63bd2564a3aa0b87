package keeper_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/startup"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

const (
	password    = "hunter2-open-sesame"
	webManifest = "profiles/web/package.json"
	webPatch    = "profiles/web/cordis.patch.yml"
	// lighter leaves out a third of DSH's modules.
	lighter = "- {id: llm-pi-ai, disabled: true}\n"
)

func goBack(ids ...string) asked    { return asked{Action: "go-back", IDs: ids} }
func switchOff(ids ...string) asked { return asked{Action: "switch-plugin", IDs: ids} }
func switchOn(ids ...string) asked  { return asked{Action: "switch-plugin", IDs: ids, On: true} }

func manifestOf(bundles ...string) string {
	names, _ := json.Marshal(append([]string{"@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"}, bundles...))
	return `{"dsh": {"profile": {"bundles": ` + string(names) + "}}}\n"
}

func (f *fixture) install(bundle, code string) {
	dir := f.home.Join("profiles", "web", "node_modules", bundle)
	f.write(filepath.Join(dir, "package.json"), `{"type": "module", "dsh": {"bundle": {"patch": "patch.yml"}}}`)
	f.write(filepath.Join(dir, "patch.yml"), "- insert: [{id: "+bundle+", name: "+bundle+"}]\n")
	f.write(filepath.Join(dir, "index.js"), code)
}

// keepPoint stores a restore point of the web profile, with files given as names and texts.
func (f *fixture) keepPoint(id string, files ...string) {
	point := state.RestorePoint{ID: id, Profile: "web", StartedAt: time.Now().UnixMilli(), Evidence: "bridge", Files: map[string][]byte{}}
	for pair := range slices.Chunk(files, 2) {
		point.Files[pair[0]] = []byte(pair[1])
	}
	require.NoError(f.t, state.KeepRestorePoint(f.t.Context(), f.home, point))
}

func (f *fixture) points() []startup.Point {
	points, err := f.Startup.Points()
	require.NoError(f.t, err)
	return points
}

func brokenOpenCredentials(f *fixture) {
	f.write(f.home.Join(".credentials.yaml"), "A=b\n")
	require.NoError(f.t, os.Chmod(f.home.Join(".credentials.yaml"), 0o644))
}

func copiedPackages(f *fixture) {
	f.write(f.home.Join("profiles/node_modules/zod/index.js"), "my own edit")
	f.write(f.home.Join("profiles/node_modules/yaml/index.js"), "")
}

func asJSON(values ...any) string { return string(recode[json.RawMessage](values)) }

func TestRealDSHStartsOnceItsConfigurationIsRepairedAndNoCredentialShows(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.startLog()
	f.write(f.home.Join("storages", "message_feedback.json"), "{")
	_, err := dshtest.TryStart(t, f.home.Dir)
	require.ErrorContains(t, err, "message_feedback")
	f.install("needy", "import 'not-installed'\nexport function apply() {}")
	f.install("loud", "export function apply() { console.log('loud is loaded') }")
	require.NoError(t, os.Remove(f.home.Join("profiles", "node_modules", "zod")))
	broken := map[string]string{
		".credentials.yaml": "MY_KEY=" + password + "\n", ".env": "A=" + password + "\nDSH_X=1\n", "settings.yaml": "a:\n  b: \"" + password + "\nc: {}\n",
		"cordis.patch.yml": "- id: x\n  config: *" + password + "\n", webManifest: "\uFEFF" + manifestOf("gone", "needy"),
		webPatch: f.read(f.home.Join(webPatch)) + "- insert:\n    - {id: loud, name: loud}\n", "profiles/node_modules/zod/index.js": "",
	}
	for name, text := range broken {
		f.write(f.home.Join(name), text)
	}
	require.NoError(t, os.Chmod(f.home.Join(".credentials.yaml"), 0o644))

	findings, lines := f.damage(), map[string]int{}
	for _, finding := range findings {
		assert.True(t, finding.StopsDSH, finding.Detail)
		if lines[*finding.ID] = 0; finding.Line != nil {
			lines[*finding.ID] = *finding.Line
		}
	}
	assert.Equal(t, map[string]int{
		".credentials.yaml": 1, ".env": 2, "settings.yaml": 2, "cordis.patch.yml": 2, webManifest: 1, webPatch: 4,
		"profiles/node_modules": 0, "storages/message_feedback.json": 1,
	}, lines)
	preview := f.preview(repair())
	var keys []string
	shown := asJSON(findings, preview, f.overview(), fmt.Sprint(f.Overview.Problems()), f.preview(connect))
	for _, item := range preview.Items {
		basis, _ := base64.RawURLEncoding.DecodeString(item.Key)
		keys, shown = append(keys, item.Key), shown+string(basis)
	}
	done, err := f.Confirm(t.Context(), repair(), keys, nil)
	require.NoError(t, err)
	assert.Empty(t, f.damage(), outcomesOf(done.Items))
	shown += asJSON(done, f.entries()) + f.read(f.User.LogPath)
	assert.NotContains(t, shown, "hunter2")
	assert.NotContains(t, shown, fmt.Sprintf("%x", sha256.Sum256([]byte(broken[".credentials.yaml"]))))

	dsh := f.startDSH()
	assert.Contains(t, dsh.Output(), "loud is loaded", "the row after [] is in effect")
	f.agreesWith(dsh)
	dsh.Stop()

	f.expect(switchOn("web/needy"), outcomes{"web/needy": "skipped: would-stop-dsh"})
	f.install("needy", "export function apply() {}")
	f.expect(switchOn("web/needy"), outcomes{"web/needy": "done: plugin-goes-on"})
	f.expect(switchOff("web/needy", "web/loud", "web/no"), outcomes{
		"web/needy": "done: plugin-goes-off", "web/loud": "done: plugin-goes-off", "web/no": "skipped: plugin-unknown",
	})
	f.do(restore(".credentials.yaml"))
	assert.Equal(t, broken[".credentials.yaml"], f.read(f.home.Join(".credentials.yaml")))
	f.expect(restore("profiles/node_modules"), outcomes{"profiles/node_modules": "skipped: undo-packages"})

	key := f.preview(repair()).Items[0].Key
	f.write(f.home.Join(".credentials.yaml"), "OTHER=1\n")
	late, err := f.Confirm(t.Context(), repair(), []string{key}, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{".credentials.yaml": "skipped: changed-since-preview"}, outcomesOf(late.Items))
}

func TestAGoodStartLeavesARestorePointThatCuresWhatNoCheckSees(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	good := "# mine\n- id: session-title\n  disabled: false\n"
	f.write(f.home.Join("cordis.patch.yml"), good)
	awaitPoint := func(dsh *dshtest.DSH, evidence string, meanwhile func()) {
		dsh.Await("a restore point", func() bool {
			meanwhile()
			points := f.points()
			return len(points) > 0 && points[0].Evidence == evidence
		})
	}
	await := f.serve()
	dsh := f.startDSH()
	await("a check", ofKind(keeper.EventChecked))
	assert.Empty(t, f.points(), "that it runs is no evidence")
	awaitPoint(dsh, "conversation", func() { dsh.Say("a", "Hello") })
	f.connectTo(dsh)
	assert.Zero(t, f.points()[0].Changed, "connecting is no change")
	dsh.Stop()
	dsh = f.startDSH()
	awaitPoint(dsh, "bridge", func() {})
	dsh.Stop()

	connected := f.read(f.home.Join("cordis.patch.yml"))
	f.write(f.home.Join("cordis.patch.yml"), connected+"- id: llm\n  disabled: true\n  word: "+password+"\n")
	f.write(f.home.Join("settings.yaml"), "a: {}\n")
	require.Empty(t, f.damage())
	_, err := dshtest.TryStart(t, f.home.Dir)
	require.Error(t, err)
	since, err := f.Startup.Since("")
	require.NoError(t, err)
	require.Len(t, since.Files, 2)
	assert.Contains(t, since.Files[0].Diff, "+- id: llm\n+  disabled: true\n+  word: •••\n")
	assert.Equal(t, "added", since.Files[1].Change)

	f.do(goBack())
	assert.Equal(t, connected, f.read(f.home.Join("cordis.patch.yml")))
	assert.NoFileExists(t, f.home.Join("settings.yaml"))
}

func TestNoRestorePointIsKeptOfWhatDSHDidNotStartOn(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Idle: -10 * time.Minute})
	f.write(f.home.Join(webManifest), manifestOf())
	f.write(f.home.Join(webPatch), "[]\n")
	f.write(f.home.Join("settings.yaml"), "a: {}\n")
	f.findings()
	running := host.Process{PID: 1, HomeKnown: true, Profile: "web", Started: time.Now()}
	look := func(minUptime time.Duration, hosts ...host.Process) int {
		(&startup.Witness{Service: f.Startup, MinUptime: minUptime}).Look(t.Context(), host.Status{Hosts: hosts}, running.Started.Add(time.Hour))
		return len(f.points())
	}
	scripted, elsewhere, idle, again := running, running, running, running
	scripted.Scripted, elsewhere.HomeKnown, idle.Started, again.Started = true, false, time.Now().Add(20*time.Minute), time.Now().Add(time.Minute)
	assert.Zero(t, look(0, scripted)+look(0, elsewhere)+look(0, idle)+look(0, running, scripted)+look(2*time.Hour, running))
	written := func(name string, after time.Duration) {
		require.NoError(t, os.Chtimes(f.home.Join(name), time.Time{}, running.Started.Add(after)))
	}
	for name, story := range map[string]string{"settings.yaml": "edited", webPatch: "emptied", "profiles/web": "a file deleted or renamed"} {
		written(name, 5*time.Minute)
		require.Zero(t, look(0, running), story)
		written(name, 0)
	}
	written(webPatch, 5*time.Second)
	assert.Equal(t, 1, look(0, running), "DSH writes its templates as it starts")
	assert.Equal(t, 1, look(0, again), "the same configuration is kept once")
	assert.Equal(t, again.Started.UnixMilli(), f.points()[0].StartedAt)
}

func TestMovingCopiedPackagesAwayCanBeUndone(t *testing.T) {
	t.Parallel()
	f := open(t)
	copiedPackages(f)
	f.write(f.home.Join("profiles/node_modules/@deepseek-ai/cordis/index.js"), "")
	before := f.dshFiles()
	f.do(repair())
	require.NoDirExists(t, f.home.Join("profiles/node_modules/zod"))
	f.do(restore("profiles/node_modules"))
	assert.Equal(t, before, f.dshFiles())
	assert.Equal(t, "my own edit", f.read(f.home.Join("profiles/node_modules/zod/index.js")))
	assert.Empty(t, f.entries())
}

func TestGoingBackSwitchesOffWhatHasBeenUninstalledAndCanBeUndone(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.keepPoint("p", webManifest, manifestOf("uninstalled"), "settings.yaml", "a: {b: 1}\n")
	f.write(f.home.Join(webManifest), manifestOf())
	f.write(f.home.Join(webPatch), lighter)
	before := f.dshFiles()
	assert.Contains(t, *f.do(goBack("p")).Items[0].Reason, "switches uninstalled off")
	assert.Empty(t, f.damage())
	assert.Equal(t, "a: {b: 1}\n", f.read(f.home.Join("settings.yaml")))
	f.expect(goBack("p"), outcomes{"p": "skipped: point-same"})
	f.do(restore("p"))
	assert.Equal(t, before, f.dshFiles())
}

func TestRestorePointsStayBoundedAndTheirFirstFormatOpens(t *testing.T) {
	t.Parallel()
	f := open(t)
	path := state.RestorePointsPath(f.home)
	f.write(path, f.read("testdata/stored/restore-points-v1/restore-points.json"))
	assert.Equal(t, []startup.Point{{ID: "5f3a9c01", Profile: "web", StartedAt: 1798700000000, Evidence: "bridge", Changed: 2}}, f.points())
	f.do(goBack())
	assert.Equal(t, "[]\n", f.read(f.home.Join(webPatch)))
	assert.Equal(t, "ui-theme:\r\n  theme: dark\r\n", f.read(f.home.Join("settings.yaml")))

	for i := range state.MaxPoints + 1 {
		f.keepPoint(strconv.Itoa(i))
	}
	assert.Len(t, f.points(), state.MaxPoints)
	for i := range 5 {
		f.keepPoint("large"+strconv.Itoa(i), "settings.yaml", string(make([]byte, state.MaxPointBytes)))
	}
	assert.Len(t, f.points(), 4)

	for text, why := range map[string]string{`{"version": 2}`: "version 2", `{"points": [{"profile": "../.."}]}`: "cannot be one", "{": "JSON"} {
		f.write(path, text)
		_, err := f.Preview(t.Context(), goBack())
		assert.ErrorContains(t, err, why)
		assert.Error(t, state.KeepRestorePoint(t.Context(), f.home, state.RestorePoint{Profile: "web"}))
		assert.Equal(t, text, f.read(path))
	}
}

func TestTheTrayNoticesAProfileThatBreaks(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.write(f.home.Join(webManifest), manifestOf())
	await := f.serve()
	await("the first check", ofKind(keeper.EventChecked))
	f.write(f.home.Join(webManifest), "\uFEFF"+manifestOf())
	await("the finding", func(event keeper.Event) bool {
		return slices.ContainsFunc(event.Findings, func(finding catalog.Finding) bool { return finding.StopsDSH })
	})
}
