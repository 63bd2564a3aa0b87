package catalog

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/host"
)

func TestASingleCacheFileCostsASecondOpenOnlyWhereItIsFarBehind(t *testing.T) {
	t.Parallel()
	const (
		ended   = `{"type":"turn/end","seq":%d,"time":5}`
		renamed = `{"type":"session/title","seq":%d,"time":5,"data":{"title":"Missed"}}`
		spoke   = `{"type":"user/message","seq":%d,"time":9,"data":{"source":{"kind":"im"}}}`
		record  = `%q:{"identity":{"createdAt":1,"cwd":"/p"},"rows":{"title":{"seq":0,"val":"Cached"},` +
			`"sessionListMetadata":{"seq":0,"val":{"lastPromptAt":5}}}}`
	)
	home := layout.Home{Dir: t.TempDir()}
	var records []string
	for id, frames := range map[string][]string{
		"current": {ended}, "renamed": {ended, renamed}, "spoke": {ended, spoke}, "behind": {ended, renamed, ended},
	} {
		log := sessionlog.AppendFrame(nil, fmt.Appendf(nil, `{"type":"session","id":%q,"createdAt":1,"cwd":"/p"}`+"\n", id))
		for seq, line := range frames {
			log = sessionlog.AppendFrame(log, fmt.Appendf(nil, line+"\n", seq))
		}
		require.NoError(t, fsx.Direct.WriteFile(filepath.Join(home.SessionFolder("/p", id), "session.jsonl.zstd"), log))
		records = append(records, fmt.Sprintf(record, id))
	}
	require.NoError(t, fsx.Direct.WriteFile(home.CacheFile(), []byte(`{"tables":{"sessions":{`+strings.Join(records, ",")+`}}}`)))
	later := time.Now().Add(time.Minute)
	require.NoError(t, os.Chtimes(home.CacheFile(), later, later))

	detector := host.NewDetector(home.Dir)
	detector.FindHosts = func(context.Context) ([]host.Process, error) { return nil, nil }
	c := New(home, detector)
	for range 2 {
		view, err := c.Fresh(t.Context())
		require.NoError(t, err)
		for id, title := range map[string]string{"current": "Cached", "renamed": "Missed", "spoke": "Cached", "behind": "Missed"} {
			assert.Equal(t, title, view.Find(id).Title, id)
		}
		assert.EqualValues(t, 9, view.Find("spoke").ActiveAt)
		assert.Equal(t, []string{view.Find("behind").Log}, slices.Collect(maps.Keys(c.summaries.endings)), "opened again")
		assert.Empty(t, c.summaries.byLog, "read whole")
	}
}
