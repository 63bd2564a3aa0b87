package boot

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const (
	small   = "profiles/small/"
	modules = small + "node_modules/"
	applies = "export function apply() {}\n"
)

func bundle(name, code string) files {
	return files{
		modules + name + "/package.json":     `{"name": "` + name + `", "type": "module", "main": "lib/index.js", "dsh": {"bundle": {"patch": "./cordis.patch.yml"}}}`,
		modules + name + "/cordis.patch.yml": "- insert: [{id: '" + name + "', name: '" + name + "'}]\n",
		modules + name + "/lib/index.js":     code + applies,
	}
}

func listing(names ...any) files {
	text, _ := json.MarshalIndent(map[string]any{"dsh": map[string]any{"profile": map[string]any{"bundles": append([]any{"ready"}, names...)}}}, "", "  ")
	return files{small + "package.json": string(text) + "\n"}
}

func all(parts ...files) files {
	joined := files{}
	for _, part := range parts {
		maps.Copy(joined, part)
	}
	return joined
}

// smallHome has a profile without DSH's own bundles, which boots in a fifth of the time and then exits.
func smallHome(t *testing.T, more files) layout.Home {
	home := layout.Home{Dir: t.TempDir()}
	all(bundle("ready", ""), listing(), files{
		modules + "ready/lib/index.js":     "export function apply(ctx) { ctx.get('loader').await().then(() => setImmediate(() => process.exit(0)), () => {}) }",
		modules + "ready/cordis.patch.yml": "- insert: [{id: ready, name: ready}, {id: credentials, name: '@deepseek-ai/dsh-credentials-local'}]\n",
	}, more).writeTo(t, home)
	return home
}

// boots runs real DSH, which has no model in that profile.
func boots(t *testing.T, home layout.Home) (bool, string) {
	node, install := dshtest.Installed(t)
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	command := exec.CommandContext(ctx, node, filepath.Join(install, "node_modules", dshPackage, "lib", "bin.js"), "--profile", "small")
	command.Dir = t.TempDir()
	command.Env = []string{"DSH_HOME=" + home.Dir, "DSH_TELEMETRY_DISABLED=1", "HOME=" + command.Dir, "NODE_COMPILE_CACHE=" + filepath.Join(install, "compiled")}
	output, err := command.CombinedOutput()
	require.NoError(t, ctx.Err())
	return err == nil, string(output)
}

func repairAll(t *testing.T, findings []*Finding) {
	for _, found := range findings {
		for _, folder := range found.Folders {
			require.NoError(t, os.RemoveAll(folder))
		}
		if edit := found.Edit; edit != nil {
			require.NoError(t, os.WriteFile(edit.Path, edit.New, 0o600))
			require.NoError(t, os.Chmod(edit.Path, max(edit.Mode, 0o600)))
		}
	}
}

// faulty is one fault, in plugins of its own: the bundles that it lists, its entries in the patch file, and other files.
type faulty struct {
	listed  []any
	entries string
	files   files
}

func (f faulty) writeTo(t *testing.T, home layout.Home) {
	all(listing(f.listed...), files{small + patch: cmp.Or(f.entries, "[]\n")}, f.files).writeTo(t, home)
	if f.files[credentials] == openCredentials {
		require.NoError(t, os.Chmod(home.Join(credentials), 0o644))
	}
}

const openCredentials = "A: a\n"

func faults() map[string]faulty {
	installed := func(name, code string, replaced ...string) faulty {
		f := faulty{listed: []any{name}, files: bundle(name, code)}
		for pair := range slices.Chunk(replaced, 2) {
			f.files[modules+name+"/"+pair[0]] = pair[1]
		}
		return f
	}
	rows := func(text string) faulty { return faulty{entries: "- insert:\n" + text} }
	cases := map[string]faulty{
		"plugin-gone bundle":            {listed: []any{"@me/gone"}},
		"plugin-gone file":              rows("    - id: p1\n      name: ./gone.mjs\n"),
		"plugin-gone package":           rows("    - {id: p2, name: gone}\n"),
		"plugin-gone of DSH's":          rows("    - {id: p3, name: '@deepseek-ai/dsh-no-such'}\n"),
		"plugin-gone enabled later":     rows("    - {id: p4, name: gone, disabled: true}\n- {id: p4, disabled: false}\n"),
		"plugin-gone in a group":        rows("    - {id: g1, name: 'cordis:group', group: true, config: [{id: p5, name: gone}]}\n"),
		"plugin-nameless":               rows("    - id: p6\n"),
		"plugin-lacks-package":          installed("a", "export * from './more.js'\n", "lib/more.js", "import x from '@me/not-installed/deep'\n"),
		"plugin-lacks-package required": {entries: "- insert: [{id: p7, name: ./p.cjs}]\n", files: files{small + "p.cjs": "const x = require('not-installed')\n"}},
		"plugin-lacks-file imported":    installed("b", "import './gone.js'\n"),
		"plugin-lacks-file unbuilt":     installed("c", "", "package.json", `{"exports": {".": {"import": "./dist/a.js"}}, "dsh": {"bundle": {"patch": "cordis.patch.yml"}}}`),
		"plugin-lacks-file patch":       installed("d", "", "package.json", `{"dsh": {"bundle": {"patch": "gone.yml"}}}`),
		"plugin-bad-file patch":         installed("e", "", patch, ""),
		"plugin-bad-file manifest":      installed("f", "", "package.json", "\uFEFF"+bundle("f", "")[modules+"f/package.json"]),
		"plugin-no-bundle":              installed("g", "", "package.json", "{}"),
		"plugin-repeated":               {[]any{"h"}, "- insert:\n    - id: h\n      name: h\n      disabled: true\n", bundle("h", "")},
		"bundle-twice":                  {listed: []any{"i", "i"}, files: bundle("i", "")},
		"manifest-shape":                {listed: []any{1}},
		"packages-copied":               {files: files{"profiles/node_modules/zod/package.json": "{}"}},
		"credentials-later":             {files: files{credentials: "version: 1\nrefs:\n  A: a\nrecords:\n  x/y: {kind: grant, payload: 1}\n"}},
	}
	if runtime.GOOS != "windows" {
		cases["credentials-open"] = faulty{files: files{credentials: openCredentials}}
	}
	return cases
}

func TestRealDSHStopsAtEachFaultOfAPlugin(t *testing.T) {
	t.Parallel()
	for name, c := range faults() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := smallHome(t, nil)
			c.writeTo(t, home)
			started, _ := boots(t, home)
			require.False(t, started)
			findings := Setup{Home: home}.Check()
			require.Len(t, findings, 1)
			assert.Equal(t, strings.Fields(name)[0], findings[0].Causes[0].Code)
			assert.True(t, findings[0].Stops)
			repairAll(t, findings)
			assert.Empty(t, Setup{Home: home}.Check())
		})
	}
}

func TestRealDSHStartsOnceAllThoseFaultsAreRepaired(t *testing.T) {
	t.Parallel()
	home, cases := smallHome(t, nil), faults()
	started, output := boots(t, home)
	require.True(t, started, output)
	require.NoError(t, os.Remove(home.Join("profiles", modulesName, "zod")))
	var joined faulty
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		joined = faulty{append(joined.listed, cases[name].listed...), joined.entries + cases[name].entries, all(joined.files, cases[name].files)}
	}
	all(joined.files, cases["credentials-later"].files).writeTo(t, home)
	faulty{listed: joined.listed, entries: joined.entries}.writeTo(t, home)
	require.NoError(t, os.Chmod(home.Join(credentials), 0o644))
	repairAll(t, Setup{Home: home}.Check())
	assert.Empty(t, Setup{Home: home}.Check())
	started, output = boots(t, home)
	assert.True(t, started, output)
}

func TestWhatRealDSHStartsWithIsNoFinding(t *testing.T) {
	t.Parallel()
	home := smallHome(t, all(
		bundle("@me/a", "import 'node:fs'\nimport 'fs/promises'\nimport 'zod'\nimport '@deepseek-ai/cordis'\n"+
			"// import 'in-a-comment'\nconst text = `\nimport 'in-a-text'\n`\nawait import('optional').catch(() => {})\n"),
		bundle("off", "import 'not-installed'\n"), bundle("unlisted", "import 'not-installed'\n"), listing("@me/a", "off"),
		files{
			small + patch: "- insert:\n    - {id: p, name: ./my%20p.cjs}\n    - {id: q, name: gone, disabled: !!js 'true'}\n    - {id: r, name: gone, disabled: no}\n" +
				"    - {id: g, name: 'cordis:group', group: true, disabled: true, config: [{name: gone}]}\n- {id: no-such, insert: [{name: gone}]}\n",
			small + "my p.cjs":        "try { require('optional') } catch {}\nexports.apply = () => {}\n",
			patch:                     "- {id: 'off', disabled: true}\n",
			"profiles/notes/" + patch: "no profile",
		},
	))
	assert.Empty(t, Setup{Home: home}.Check(), "before DSH has linked its packages")
	started, output := boots(t, home)
	require.True(t, started, output)
	assert.Empty(t, Setup{Home: home}.Check())

	var linked []string
	for name := range packagesIn(home.Join("profiles", modulesName)) {
		linked = append(linked, name)
	}
	assert.Subset(t, linked, brought)
	assert.Less(t, len(linked)-len(brought), 10, "only the packages for one system are left out")
}

func TestSwitchingOffAndOnAgainGivesTheSameBytes(t *testing.T) {
	original := all(bundle("a", ""), bundle("@me/b", ""), bundle("c", ""), listing("a", "@me/b", "c"), files{
		small + patch: "\uFEFF# 插件\r\n- insert:\r\n    - id: p # why\r\n      name: a\r\n    - {name: 'c', id: q}\r\n" +
			"    - id: r\r\n      name: a\r\n      disabled: false\r\n    - {id: s, name: a, disabled: !!js 'false'}\r\n",
		patch: "- insert: [{name: c}]\n",
	})
	home := smallHome(t, original)
	ids := []string{"small/a", "small/@me/b", "small/c", "small/p", "small/q", "small/r", "small/s", "home/c"}
	isOn := func() (on []string) {
		for _, plugin := range (Setup{Home: home}).Plugins() {
			if plugin.On && plugin.Name != "ready" {
				on = append(on, plugin.ID)
			}
		}
		return on
	}
	turn := func(on bool, ids ...string) {
		edits, err := Setup{Home: home}.Switch(on, ids...)
		require.NoError(t, err)
		for _, edit := range edits {
			require.NoError(t, os.WriteFile(edit.Path, edit.New, 0o600))
		}
	}
	require.Equal(t, ids, isOn())
	for _, order := range [][]string{ids, {"small/c", "small/a", "small/@me/b"}, {"small/@me/b", "small/a"}} {
		turn(false, order...)
		assert.Equal(t, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(order, id) }), append([]string{}, isOn()...))
		turn(true, order...)
		for name, text := range original {
			now, err := os.ReadFile(home.Join(name))
			require.NoError(t, err)
			assert.Equal(t, text, string(now), order)
		}
	}
}
