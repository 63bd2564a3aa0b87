package projcache

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const (
	record = `{"identity":{"createdAt":5,"cwd":"/p"},"rows":{"title":{"ver":1,"seq":2,"val":"数据"},"sessionListMetadata":{"ver":1,"seq":2,"val":{"lastPromptAt":9}}}}`
	single = `{"unit":{"name":"session_projcache","version":3},"later":[1],"tables":{"other":{"a":1},"sessions":{"a":` + record + `,"b":` + record + `}}}`
)

func homeWith(t *testing.T, files map[string]string) layout.Home {
	home := layout.Home{Dir: t.TempDir()}
	for name, text := range files {
		require.NoError(t, fsx.Direct.WriteFile(home.Join("storages", name), []byte(text)))
	}
	return home
}

func TestARecordDescribesOnlyTheLogThatItWasMadeFrom(t *testing.T) {
	records, err := ReadSingle(homeWith(t, map[string]string{"session_projcache.json": single}).CacheFile())
	require.NoError(t, err)
	a := records["a"]
	assert.Equal(t, []any{"数据", int64(9)}, []any{a.Title, a.LastPromptAt})
	assert.True(t, a.Current(sessionlog.Header{CreatedAt: 5, Cwd: "/p"}))
	assert.False(t, a.Describes(sessionlog.Header{CreatedAt: 5, Cwd: "/moved"}))

	migrated := sessionlog.Header{CreatedAt: 5, Cwd: "/p", Version: 4}
	assert.True(t, a.Describes(migrated))
	assert.False(t, a.Current(migrated))
}

func TestASingleFileThatIsTooDeepIsRefusedByThatName(t *testing.T) {
	home := homeWith(t, map[string]string{"session_projcache.json": `{"tables":{"sessions":{"a":` + strings.Repeat("[", fsx.MaxDepth)})
	_, err := ReadSingle(home.CacheFile())
	assert.Equal(t, fsx.TooDeep(home.CacheFile()), err)
}

func TestDroppingAndAddingCoversBothLayoutsAndTheirResidue(t *testing.T) {
	own := `{"version":7,"record":` + record + `}`
	home := homeWith(t, map[string]string{
		"session_projcache.json": single, "session_projcache/sessions/a.json": own,
		"session_projcache/sessions/a.json.bak.1": "old", "session_projcache/sessions/ab.json": own,
	})
	files := dshtest.Checksums(t, home.CacheFolder())
	copies, err := CopyOut(home, map[string]bool{"a": true})
	require.NoError(t, err)
	require.Len(t, copies["a"], 3)

	require.NoError(t, Edit(home, copies["a"], nil))
	assert.Equal(t, map[string]string{"ab.json": files["ab.json"]}, dshtest.Checksums(t, home.CacheFolder()))
	records, err := ReadSingle(home.CacheFile())
	require.NoError(t, err)
	assert.NotContains(t, records, "a")

	require.NoError(t, Edit(home, nil, copies["a"]))
	assert.Equal(t, files, dshtest.Checksums(t, home.CacheFolder()))
	text, err := os.ReadFile(home.CacheFile())
	require.NoError(t, err)
	assert.JSONEq(t, single, string(text))
}

func TestAddingNeverStartsALayoutLeavesItsFolderOrSpoilsTheSingleFile(t *testing.T) {
	home := homeWith(t, map[string]string{"session_projcache.json": single})
	before := dshtest.Checksums(t, home.Dir)
	require.NoError(t, Edit(home, nil, []Copy{{ID: "c", File: "c.json"}, {ID: "c", File: "../../c.json"}, {ID: "c", Data: []byte(`{"rows":1}`)}}))
	assert.Equal(t, before, dshtest.Checksums(t, home.Dir))
}

func TestDSHsOwnSampleRecordsRead(t *testing.T) {
	samples := dshtest.Shared(t, "samples/storages")
	shared, err := ReadSingle(filepath.Join(samples, "projcache-v7-single-file.json"))
	require.NoError(t, err)
	own, err := ReadFolder(t.Context(), samples, nil)
	require.NoError(t, err)
	require.NotEmpty(t, shared)
	for _, record := range shared {
		assert.True(t, record.usable)
	}
	require.NoError(t, walk(filepath.Join(samples, "projcache-v7-single-file.json"), walker{record: whole(func(id string, value jsontext.Value) error {
		assert.True(t, Copy{Data: value}.isWellFormed(), id)
		return nil
	})}))
	assert.True(t, own["projcache-v5-record.json"].usable)
}
