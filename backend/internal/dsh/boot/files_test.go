package boot

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const (
	patch, settings, credentials, env = layout.PatchName, config.SettingsName, config.CredentialsName, config.EnvName
	manifest                          = "profiles/web/package.json"
	prompt                            = "- config:\n    text: |\n      Write:\n      ```go\n      \tx()\n      ```\n      \u3000\u3000这样\n"
	secret                            = "hunter2secret"
	bundles                           = `"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]}}`
)

// fileCase is a file, and what the repair makes of it. With no cause it is sound.
type fileCase struct {
	name, text, cause string
	line              int
	repaired          string
}

var fileCases = []fileCase{
	{patch, "", "patch-empty", 0, "[]\n"},
	{patch, "\uFEFF# mine\r\n#", "patch-empty", 0, "\uFEFF# mine\r\n#\r\n[]\r\n"},
	{patch, "\xff\xfe[\x00]\x00", "patch-wide", 1, "[]"},
	{patch, "---\n...\n", "patch-empty", 0, "# ---\n# ...\n[]\n"},
	{patch, "\x00\x00", "yaml-zeros", 1, "[]\n"},
	{patch, "# mine\n[]\n- id: a\n  disabled: true\n", "yaml-empty-root", 2, "# mine\n- id: a\n  disabled: true\n"},
	{patch, "- id: a\r\n[] # why\r\n", "yaml-empty-root", 2, "- id: a\r\n# why\r\n"},
	{patch, "[]- id: a\n", "yaml-empty-root", 1, "- id: a\n"},
	{patch, "[]\n-\x00 \x00i\x00d\x00:\x00 \x00a\x00\r\x00\n\x00", "yaml-zeros", 1, "- id: a\r\n"},
	{patch, "- id: a\n\tconfig:\n\t\tb: 1\n", "yaml-tabs", 2, "- id: a\n  config:\n    b: 1\n"},
	{patch, "- config:\n\ta: 1\n    b: 2\n", "yaml-tabs", 2, "- config:\n    a: 1\n    b: 2\n"},
	{patch, "```yaml\r\n- id: a\r\n```", "code-fence", 1, "- id: a\r\n"},
	{patch, "```yaml\n" + prompt + "```\n", "code-fence", 1, prompt},
	{patch, prompt + "- id: b\n\tname: c\n", "yaml-tabs", 9, prompt + "- id: b\n  name: c\n"},
	{patch, "[]\n-\x00 \x00i\x00d\x00:\x00 \x00\xd2\x63\xf6\x4e\r\x00\n\x00", "yaml-zeros", 1, "- id: 插件\r\n"},
	{patch, "- id: a\n---\n- id: b\n", "yaml-documents", 2, "- id: a\n# ---\n- id: b\n"},
	{patch, "- id: a\n  name: @x/y\n", "yaml-quotes", 2, "- id: a\n  name: '@x/y'\n"},
	{patch, "- id: a\n  disabled: !js x()\n", "yaml-js-tag", 2, "- id: a\n  disabled: !!js x()\n"},
	{patch, "- id: a\n  disabled: !!js x ? 'y' : z ? 1 : 0\n", "yaml-quotes", 2, "- id: a\n  disabled: !!js 'x ? ''y'' : z ? 1 : 0'\n"},
	{patch, "- id: a\n  config:\n    root: \"C:\\Users\\me\" # mine\n", "yaml-backslash", 3, "- id: a\n  config:\n    root: 'C:\\Users\\me' # mine\n"},
	{patch, "- id: a\n- id: b\n  config: {key: \"" + secret + "}\n- id: c\n", "yaml-broken", 3, "- id: a\n# - id: b\n#   config: {key: \"" + secret + "}\n- id: c\n"},
	{patch, "- id: a\n  config: *" + secret + "\n", "yaml-broken", 2, "# - id: a\n#   config: *" + secret + "\n[]\n"},
	{patch, "- id: a\n- id: b\n  config: !" + secret + " x\n", "yaml-tag", 3, "- id: a\n# - id: b\n#   config: !" + secret + " x\n"},
	{patch, "- id: a\n- insert:\n    id: b\n", "yaml-not-rows", 3, "- id: a\n# - insert:\n#     id: b\n"},
	{patch, "id: a\n", "yaml-not-list", 1, "# id: a\n[]\n"},
	{name: patch, text: "# \xb2\xe5\xbc\xfe\n\t\n- id: a\n  config: {b: \"\\ud83d\\ude00 \\/\"}\n"},
	{name: patch, text: "- config: {hosts: [::1, http://a/?b=c]}\n- disabled: !!js x ? y : z\n"},
	{name: patch, text: "%YAML 1.2\n---\n[]\n...\n"},

	{settings, "a:\n  b: 1\n   c: 2\n  d: 3\n", "yaml-broken", 3, "a:\n  b: 1\n#    c: 2\n  d: 3\n"},
	{settings, "a:\n  b：1\n  c: 2\n", "yaml-colon", 2, "a:\n  b: 1\n  c: 2\n"},
	{settings, "a:\n  b: 1\nc: 2\na:\n  b: 2\n", "yaml-repeated", 4, "# a:\n#   b: 1\nc: 2\na:\n  b: 2\n"},
	{settings, "a:\n  b: [1, 2\nc:\n  d: 1\n", "yaml-broken", 2, "a:\n#   b: [1, 2\nc:\n  d: 1\n"},
	{settings, "a:\n  b: 'open\n  c: 'shut'\n", "yaml-broken", 2, "a:\n#   b: 'open\n  c: 'shut'\n"},
	{settings, "a:\n  b: note: this\n", "yaml-quotes", 2, "a:\n  b: 'note: this'\n"},
	{settings, "{}\na: 1\n", "yaml-empty-root", 1, "a: 1\n"},
	{settings, "- a\n", "yaml-not-map", 1, "# - a\n"},
	{name: settings, text: ""},
	{name: settings, text: "a: [\n  ::1,\n  \"b\n  c\"\n]\nd:\n-\te\n"},
	{name: settings, text: "\uFEFFa: !mine 1\r\n1: a\r\n'1': b\r\nllm-deepseek: 5\r\n"},

	{credentials, "A_KEY=" + secret + "\nB: b\n", "credentials-shell", 1, "A_KEY: " + secret + "\nB: b\n"},
	{credentials, "export A=\"" + secret + "\"\n", "credentials-shell", 1, "A: \"" + secret + "\"\n"},
	{credentials, "A:" + secret + "\n", "yaml-colon", 1, "A: " + secret + "\n"},
	{credentials, "A: a\nB: 0012345\n", "yaml-quotes", 2, "A: a\nB: '0012345'\n"},
	{credentials, "A: *" + secret + "\n", "yaml-quotes", 1, "A: '*" + secret + "'\n"},
	{credentials, "A:\nB: ''\nC: c\n", "yaml-value", 1, "# A:\n# B: ''\nC: c\n"},
	{credentials, "sk-" + secret + ": a\nB: b\n", "yaml-name", 1, "# sk-" + secret + ": a\nB: b\n"},
	{credentials, secret + "\n", "yaml-not-map", 1, "# " + secret + "\n"},
	{credentials, "A: old\nA: " + secret + "\n", "yaml-repeated", 2, "# A: old\nA: " + secret + "\n"},
	{credentials, "A: \"pasted\n\"\nB: b\n", "yaml-broken", 1, "# A: \"pasted\n# \"\nB: b\n"},
	{name: credentials, text: "{}\n"},
	{name: credentials, text: "A: 2026-01-01\nB: 1_000\nC: yes\nversion: one\n"},

	{env, "A=" + secret + "\r\nexport DEEPSEEK_BASE_URL=http://x\r\n", "env-name", 2, "A=" + secret + "\r\n# export DEEPSEEK_BASE_URL=http://x\r\n"},
	{env, "https_proxy = \"a\nb\"\nB=1\n", "env-name", 1, "# https_proxy = \"a\n# b\"\nB=1\n"},
	{name: env, text: "A=\"x\nPATH=y\"\n# HOME=z\nnonsense\n"},

	{manifest, "\uFEFF{" + bundles + "}\r\n", "json-marked", 1, "{" + bundles + "}\r\n"},
	{manifest, "```json\n{" + bundles + "}\n```\n", "code-fence", 1, "{" + bundles + "}\n"},
	{manifest, "{\n  // mine\n  " + bundles + ",\n}\n", "manifest-broken", 2, "{\n\n  " + bundles + "\n}\n"},
	{manifest, "{\n  \"a\": 1\n  " + bundles + "\n}\n", "manifest-broken", 3, "{\n  \"a\": 1,\n  " + bundles + "\n}\n"},
	{manifest, `{"a"："甲，乙"，` + bundles + "}", "manifest-broken", 1, `{"a":"甲，乙",` + bundles + "}"},
	{manifest, `{"dependencies": {"a": "link:C:\Users\tom\\new"}, ` + bundles + "}", "manifest-broken", 1, `{"dependencies": {"a": "link:C:\\Users\\tom\\new"}, ` + bundles + "}"},
	{manifest, "{\n  \"dependencies\": {\"a\": \"1\"},\n  \"dsh\": {\"pro", "manifest-broken", 3, `{
  "name": "dsh-profile-web",
  "private": true,
  "dependencies": {
    "a": "1"
  },
  "dsh": {
    "profile": {
      "bundles": [
        "@deepseek-ai/dsh-base",
        "@deepseek-ai/dsh-web-app"
      ]
    }
  }
}
`},
}

func findingOf(home layout.Home, name, text string) *Finding {
	findings := Setup{Home: home, Instead: map[string][]byte{home.Join(name): append([]byte{}, text...)}}.Check()
	if len(findings) == 0 {
		return nil
	}
	return findings[0]
}

func TestARepairIsTheSmallestEditAndQuotesNoValue(t *testing.T) {
	home := layout.Home{Dir: t.TempDir()}
	for _, c := range fileCases {
		found := findingOf(home, c.name, c.text)
		if c.cause == "" {
			assert.Nil(t, found, c.text)
		} else if assert.NotNil(t, found, c.text) {
			assert.Equal(t, []any{c.cause, c.line, c.repaired}, []any{found.Causes[0].Code, found.Line, string(found.Edit.New)}, c.text)
			for _, sentence := range slices.Concat(found.Causes, found.Repairs, found.Loses) {
				assert.NotContains(t, fmt.Sprint(sentence.Values), secret)
				assert.NotEqual(t, sentence.Code, sentence.Error(), "it has no sentence")
			}
		}
	}
}

// slipped gives a sound file with one of the mistakes that typing makes.
func slipped(random *rand.Rand, text string) string {
	at := random.IntN(len(text))
	marks := []string{"", "", " ", "  ", "\n", "\t", ":", "-", "#", `"`, "'", "[", "}", ",", "：", "*", "=", `\`}
	mark := marks[random.IntN(len(marks))]
	if mark == "" {
		return text[:at] + text[at+1:]
	}
	return text[:at] + mark + text[at:]
}

var soundFiles = [][2]string{
	{patch, "# mine\n- id: tools\n  config:\n    mode: !!js process.env.MODE\n    paths: [a, 'b c']\n    text: |\n      one\n      two\n- {id: b, disabled: true}\n"},
	{settings, "llm:\n  providers:\n    mine:\n      baseURL: \"https://a.example/v1\" # why\n      models:\n        - id: one\n          size: 8\nui: {theme: dark}\n"},
	{credentials, "# mine\nA_KEY: sk-abc\nB_KEY: \"two words\"\n"},
}

func TestDSHsOwnReadersAgreeOnEachFileAndItsRepair(t *testing.T) {
	t.Parallel()
	node, install := dshtest.Installed(t)
	script := dshtest.StartScript(t, exec.Command(node, "--no-warnings", "testdata/readers.js", install, t.TempDir()))
	takes := func(name, text string) bool {
		return script.Do("takes(%q, %q)", name, base64.StdEncoding.EncodeToString([]byte(text))) == "true"
	}
	home := layout.Home{Dir: t.TempDir()}
	for _, c := range fileCases {
		assert.Equal(t, c.cause == "", takes(c.name, c.text), c.text)
		assert.True(t, c.cause == "" || takes(c.name, c.repaired), c.repaired)
	}
	random, refused, missed := rand.New(rand.NewPCG(1, 9)), 0, 0
	for i := range 600 {
		name := soundFiles[i%len(soundFiles)][0]
		text := slipped(random, soundFiles[i%len(soundFiles)][1])
		found, taken := findingOf(home, name, text), takes(name, text)
		if !taken {
			refused++
		}
		if found != nil {
			assert.False(t, taken, "flagged, but DSH takes it: %q", text)
			assert.True(t, takes(name, string(found.Edit.New)), "%q became %q", text, found.Edit.New)
		} else if !taken {
			missed++
			t.Logf("missed: %q", text)
		}
	}
	assert.Less(t, missed*50, refused, "%d of %d missed", missed, refused)
}

func TestADeepPatchIsAFinding(t *testing.T) {
	for _, text := range []string{"- config: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), strings.Repeat("- ", 500_000)} {
		assert.Equal(t, "yaml-deep", findingOf(layout.Home{Dir: t.TempDir()}, patch, text).Causes[0].Code)
	}
}

// FuzzRepair holds that one repair is enough for any text.
func FuzzRepair(f *testing.F) {
	for _, c := range fileCases {
		f.Add(c.text)
	}
	home := layout.Home{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{patch, settings, credentials, env, manifest} {
			if found := findingOf(home, name, text); found != nil && found.Edit != nil {
				require.Nil(t, findingOf(home, name, string(found.Edit.New)), "%s: %q", name, found.Edit.New)
			}
		}
	})
}

type files map[string]string

func (f files) writeTo(t *testing.T, home layout.Home) {
	for name, text := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(home.Join(name)), 0o700))
		require.NoError(t, os.WriteFile(home.Join(name), []byte(text), 0o600))
	}
}

func TestALaterDSHIsHeldToItsOwnRules(t *testing.T) {
	const gone = "- insert:\n    - {id: a, name: ./gone.js}\n"
	for want, cases := range map[string][]files{
		"": {
			{env: "HTTPS_PROXY=http://x\n"},
			{patch: "- insert: [{name: ./a.js}]\n", "a.js": "import 'may-come-with-dsh'"},
			{credentials: "A: flat\n"},
			{credentials: "version: 1\nrefs:\n  A: a\nrecords:\n  x/y: {kind: grant, payload: 1}\nforeign: 1\n"},
			{patch: "- insert: [{id: a, name: ./a.js}, {id: a, name: ./a.js}]\n", "a.js": ""},
			{"storages/message_feedback.json": "{", "profiles/node_modules/zod/package.json": "{}"},
		},
		"note": {{settings: "a: ["}, {patch: gone}, {manifest: strings.Replace("{"+bundles+"}", `"]`, `", "gone"]`, 1)}},
		"stop": {
			{patch: "[]\n" + gone}, {manifest: "\uFEFF{" + bundles + "}"}, {env: "DSH_X=1"}, {credentials: "refs:\n  A: a\n"},
			{credentials: "version: 1\nrefs:\n  A: 1\n"}, {credentials: "version: 1\nrecords:\n  x/y:\n    kind: grant\n"},
		},
	} {
		for _, c := range cases {
			home, got := layout.Home{Dir: t.TempDir()}, ""
			c.writeTo(t, home)
			for _, found := range (Setup{Home: home, Upgraded: true}).Check() {
				got += map[bool]string{true: "stop", false: "note"}[found.Stops]
				assert.False(t, found.Stops && strings.Contains(string(found.Edit.New), "disabled"), "it also repairs a note")
			}
			assert.Equal(t, want, got, c)
		}
	}
}
