package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/logscript"
)

func TestMarkdownMasksSecretsAndWhatStaysExactSaysSo(t *testing.T) {
	s, cwd := newShell(t), t.TempDir()
	key, password, commit := "sk-"+strings.Repeat("0a1b", 8), "Tr0ub4dor-3x", strings.Repeat("9f2c1", 8)
	folder := layout.Home{Dir: s.home}.SessionFolder(cwd, "keys")
	logscript.New(t, filepath.Join(folder, "session.v4.jsonl.zstd"), "keys", cwd).
		Turn("用"+key+"修复 "+commit).Event("session/title", logscript.Object{"title": "Log in with " + password[:7]}).
		Reply("", "I will try "+password+".").
		Call("read", logscript.Object{"file_path": ".env"}, "DB_PASSWORD="+password+"\nUNSHOWN_TOKEN=abcd1234efgh5678", false).
		// The summary ends inside the password.
		Call("bash", logscript.Object{"command": strings.Repeat("x", 137) + " psql redis://app:swordfish@db"}, "", false).
		End("completed").Flush()

	status, stdout, stderr := s.run("show keys --markdown")
	require.Zero(t, status)
	for _, part := range []string{"# Log in with •••\n", "> 用•••修复 " + commit, "I will try •••.", "redis://app:•••…"} {
		assert.Contains(t, stdout, part)
	}
	assert.Equal(t, "Masked 3 secrets. --unmasked keeps keys, tokens and passwords.\n", stderr)
	for _, line := range []string{"show keys --markdown --unmasked", "show keys", "handover keys"} {
		_, stdout, stderr = s.run(line)
		assert.Contains(t, stdout, key, line)
		assert.Contains(t, stdout, password, line)
		assert.Equal(t, line == "handover keys", strings.Contains(stderr, "secrets"), line)
	}
	assert.Contains(t, stderr, "The brief holds 2 secrets")
	assert.EqualValues(t, 2, s.json("handover keys", "secrets").Int())
	_, _, stderr = s.run("handover keys --start")
	assert.Contains(t, stderr, "The brief holds 2 secrets")

	blobs := filepath.Join(folder, "history-file", "blobs")
	require.NoError(t, os.MkdirAll(blobs, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(blobs, "a"), []byte("PASSWORD=never-read-1\n"), 0o600))
	out := " --replace --out " + filepath.Join(t.TempDir(), "all.zip")
	assert.JSONEq(t, `[{"secrets":4,"code":"export-secrets"},{}]`, s.json("export keys aa2"+out, "items.#.{secrets,why.code}").Raw)
	_, stdout, stderr = s.run("export keys --with-snapshots" + out)
	assert.Contains(t, stdout, "not masked: 5.")
	assert.Contains(t, stderr, "The zip holds secrets")
	_, _, stderr = s.run("export aa2" + out)
	assert.NotContains(t, stderr, "secrets")
}

func TestASecretThatOnlyALabelNamesIsKnownEverywhere(t *testing.T) {
	s, cwd := newShell(t), t.TempDir()
	logscript.New(t, filepath.Join(layout.Home{Dir: s.home}.SessionFolder(cwd, "noted"), "session.v4.jsonl.zstd"), "noted", cwd).
		Turn("Log in").Event("session/title", logscript.Object{"title": "Try hunter22"}).Reply("", "Neither hunter22 nor swordfish9 works.").End("completed")
	s.json("note noted PASSWORD=hunter22", "@this")
	s.json("tag noted pwd=swordfish9", "@this")

	_, stdout, stderr := s.run("show noted --markdown")
	assert.NotRegexp(t, "hunter22|swordfish9", stdout)
	assert.Contains(t, stderr, "Masked 2 secrets")
	assert.EqualValues(t, 2, s.json("handover noted", "secrets").Int())
	assert.EqualValues(t, 2, s.json("export noted --out "+filepath.Join(t.TempDir(), "a.zip"), "items.0.secrets").Int())
}
