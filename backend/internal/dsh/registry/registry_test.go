package registry

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const sound = `{"unit":{"name":"workspace","version":2},"later":{"big":12345678901234567890,"text":"<é>"},
"global":{"initialized":true,"workspaceIds":["w.1","w2"],"archivedSessionIds":["c"]},
"tables":{"workspaces":{
"w.1":{"path":"/one","title":"One","sessionIds":["a","b"],"colour":"red","createdAt":"once","updatedAt":"then"},
"w2":{"path":"/two","title":"Two","sessionIds":["c"],"createdAt":"once","updatedAt":"then"}}}}`

func writeRegistry(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "workspace.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func textOf(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestAnEditKeepsUnknownKeysAndNeverWritesNull(t *testing.T) {
	path := writeRegistry(t, sound)
	require.NoError(t, Apply(fsx.Direct, path, []Edit{{Op: Forget, ID: "c"}, {Op: Forget, ID: "a"}}))
	text := textOf(t, path)
	for _, kept := range []string{"12345678901234567890", "<é>", `"colour": "red"`, `"archivedSessionIds": []`, `"sessionIds": []`} {
		assert.Contains(t, text, kept)
	}
	assert.NotContains(t, text, "pinnedSessionIds", "an older DSH's file gains no key")
}

func TestAnEditThatChangesNothingWritesNothing(t *testing.T) {
	path := writeRegistry(t, sound)
	require.NoError(t, Apply(fsx.Direct, path, []Edit{{Op: Archive, ID: "c"}, {Op: Forget, ID: "absent"}}))
	assert.Equal(t, sound, textOf(t, path))
}

func TestNoSequenceOfEditsStopsDSH(t *testing.T) {
	path, random := writeRegistry(t, sound), rand.New(rand.NewPCG(3, 3))
	for range 100 {
		edit := Edit{
			Op: []Op{Archive, Unarchive, Pin, Attach, Forget}[random.IntN(5)], ID: string(rune('a' + random.IntN(4))),
			Place: &Placement{WorkspaceID: []string{"w.1", "w2"}[random.IntN(2)], Position: random.IntN(9) - 2},
		}
		require.NoError(t, Apply(fsx.Direct, path, []Edit{edit}))
		registry, err := Read(path)
		require.NoError(t, err)
		require.Empty(t, registry.Faults())
		require.True(t, registry.reflects(edit), "%+v", edit)
	}
}

func TestFaultsThatStopDSHAreFound(t *testing.T) {
	for code, swap := range map[string][2]string{
		"registry-listed-twice": {`"sessionIds":["c"]`, `"sessionIds":["a"]`},
		"registry-marked":       {"{", "\uFEFF{"},
		"registry-bad-value":    {`"createdAt":"once",`, ""},
		"registry-same-path":    {"/two", "/one"},
		"registry-bad-order":    {`["w.1","w2"]`, `["w.1"]`},
	} {
		registry, err := Read(writeRegistry(t, strings.Replace(sound, swap[0], swap[1], 1)))
		require.NoError(t, err)
		require.Len(t, registry.Faults(), 1, code)
		assert.Equal(t, code, registry.Faults()[0].Code)
	}
}

func TestARegistryThatIsNotOursToEditIsLeftAlone(t *testing.T) {
	for code, text := range map[string]string{
		"file-too-new":       strings.Replace(sound, `"version":2`, `"version":3`, 1),
		"registry-unsettled": strings.Replace(sound, `"initialized"`, `"pendingMutation":{},"initialized"`, 1),
		"registry-foreign":   "{}",
		"json-wrong-type":    strings.Replace(sound, `["a","b"]`, `"a"`, 1),
		"json-broken":        "",
	} {
		path := writeRegistry(t, text)
		err := Apply(fsx.Direct, path, []Edit{{Op: Archive, ID: "a"}})
		require.Error(t, err, code)
		assert.Equal(t, code, wording.Of(err).Code)
		assert.Equal(t, text, textOf(t, path))
	}
}

// reflects says whether the registry is already as an edit would leave it.
func (r *Registry) reflects(edit Edit) bool {
	archived, pinned := slices.Contains(r.Archived, edit.ID), slices.Contains(r.Pinned, edit.ID)
	switch edit.Op {
	case Archive:
		return archived
	case Unarchive:
		return !archived
	case Pin:
		return pinned
	case Attach:
		return r.Listing(edit.ID) == r.WorkspaceFor(edit.Place)
	default:
		return !r.Names(edit.ID)
	}
}
