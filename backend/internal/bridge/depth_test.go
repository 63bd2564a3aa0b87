package bridge

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func TestADeepRequestIsRefusedByName(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	send := func(operation, value string) error {
		request := newRequest(t, http.MethodPost, "http://127.0.0.1:"+strconv.Itoa(f.at.Port)+"/"+operation, `{"a":`+value+`}`)
		request.Header.Set("Authorization", "Bearer "+f.at.Secret)
		response, err := loopback.RoundTrip(request)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		return f.at.readAnswer(response.Body, nil)
	}
	require.NoError(t, send("check", nested(fsx.MaxDepth-1)))
	require.NoError(t, send("check", `"\"`+strings.Repeat("[", 2*fsx.MaxDepth)+`"`))
	requireRefused(t, send("check", nested(fsx.MaxDepth)), "bridge-request-deep")
	requireRefused(t, send("prompt", nested(8e6)), "bridge-request-deep")
}

func TestADeepPageStateLeavesThePageItsDefaults(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	require.NoError(t, fsx.Direct.WriteFile(pageStatePath(f.home), []byte(`{"version":1,"muted":true,"favorites":`+nested(100_000)+`}`)))
	_, answer := askAsPage(t, f.url, "report", report, asOwner)
	assert.JSONEq(t, `{"hideUngrouped":true,"binEntries":0,"muted":false,"favorites":[],"locked":[],"canLaunch":false}`, answer.Get("result.value.state").Raw)
}

func TestADeepAnswerIsRefusedByName(t *testing.T) {
	t.Parallel()
	answer := func(levels int) error {
		return presence{}.readAnswer(strings.NewReader(`{"value":`+nested(levels)+"}\n"), nil)
	}
	require.NoError(t, answer(fsx.MaxDepth-1))
	requireUnavailable(t, answer(4e6), "bridge-answer-deep")
}

// deepPatches gives patch files that nest to a depth in each of YAML's ways.
func deepPatches(levels int) []string {
	var mappings strings.Builder
	for level := range levels {
		mappings.WriteString(strings.Repeat(" ", 4+level) + "a:\n")
	}
	return []string{
		"- config: " + nested(levels) + "\n",
		"- config: " + strings.Repeat("{a: ", levels) + "1" + strings.Repeat("}", levels) + "\n",
		"- config:\n    " + strings.Repeat("- ", levels) + "1\n",
		"- config:\n" + mappings.String(),
	}
}

func TestAPatchIsTooDeepWhenDSHsReaderSaysSo(t *testing.T) {
	t.Parallel()
	node, install := dshtest.Installed(t)
	reader := dshtest.StartScript(t, exec.Command(node, "testdata/read-patch.js", install))
	path := filepath.Join(t.TempDir(), layout.PatchName)
	for _, levels := range []int{90, 95, 96, 97, 98, 99, 100, 101} {
		for way, text := range deepPatches(levels) {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			_, err := parseList(path, text)
			assert.Equal(t, reader.Do("isRead(%q)", path), strconv.FormatBool(err == nil), fmt.Sprint(levels, " levels, way ", way))
		}
	}
}

func TestADeepPatchIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for _, text := range append(deepPatches(200), "- config: "+nested(500_000), strings.Repeat("- ", 500_000)) {
		home := layout.Home{Dir: t.TempDir()}
		path := home.Join(layout.PatchName)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		requireReason(t, Install(home), "bridge-patch-deep")
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Len(t, kept, len(text))
	}
}
