package bridge

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// hooked is a home with one conversation, whose project has one file.
type hooked struct {
	t                      *testing.T
	home                   layout.Home
	file, folder, manifest string
}

func newHooked(t *testing.T, content string) *hooked {
	t.Parallel()
	h := &hooked{t: t, home: layout.Home{Dir: realFolder(t)}, file: filepath.Join(realFolder(t), "notes.txt")}
	conversation := h.home.SessionFolder(filepath.Dir(h.file), "talk")
	h.folder = filepath.Join(conversation, snapshot.FolderName)
	h.manifest = filepath.Join(h.folder, "manifest.jsonl")
	h.put(filepath.Join(conversation, "session.jsonl"), "")
	h.put(h.file, content)
	return h
}

func (h *hooked) put(path, content string) {
	require.NoError(h.t, h.home.Writer.WriteFile(path, []byte(content)))
}

func (h *hooked) write(contents ...string) {
	writes := make([]dshtest.HookedWrite, len(contents))
	for i, content := range contents {
		writes[i] = dshtest.HookedWrite{
			Turn: i + 1, Seq: int64(10 + i), Time: 1000, CallID: fmt.Sprint("call-", i), Path: h.file, Content: []byte(content),
		}
	}
	dshtest.WriteThroughHooks(h.t, h.home.Dir, "talk", writes...)
	assert.Equal(h.t, contents[len(contents)-1], h.read(h.file))
}

func (h *hooked) read(path string) string {
	data, err := os.ReadFile(path)
	require.NoError(h.t, err)
	return string(data)
}

func (h *hooked) records() []*snapshot.Record {
	records, err := snapshot.Read(h.folder)
	require.NoError(h.t, err)
	return records
}

func TestASnapshotIsALineThatTheForgeCanReadAndABlob(t *testing.T) {
	h := newHooked(t, "old")
	old, err := os.Stat(h.file)
	require.NoError(t, err)
	h.write("new")
	changed := h.records()[0].ChangedAt
	assert.InDelta(t, old.ModTime().UnixMilli(), changed, 50)
	before, after := snapshot.Sum([]byte("old")), snapshot.Sum([]byte("new"))
	info, err := os.Stat(h.file)
	require.NoError(t, err)
	fields := fmt.Sprintf(`"seq":10,"turn":1,"time":1000,"tool":"write","path":%q,"blob":%q,"callId":"call-0","mode":%d,"changed":%d`,
		h.file, before, info.Mode().Perm(), changed)
	first, second, _ := strings.Cut(h.read(h.manifest), "\n")
	assert.JSONEq(t, "{"+fields+"}", first)
	assert.JSONEq(t, fmt.Sprintf(`{%s,"after":%q}`, fields, after), second)
	assert.Equal(t, "old", h.read(filepath.Join(h.folder, "blobs", before)))
	assert.Equal(t, snapshot.Tally{Blobs: 1, Records: 1, LastAt: 1000}, snapshot.Count(h.folder))
}

func TestTheSizeLimitFollowsTheSettingsHoweverTheyWereSaved(t *testing.T) {
	const one = `{"version": 1,` + "\r\n" + `"snapshotLimitMiB": 1}`
	wide := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(one)
		require.NoError(t, err)
		return text
	}
	for name, test := range map[string]struct {
		settings string
		mib      int
	}{
		"with a BOM": {"\xef\xbb\xbf" + one, 1}, "UTF-16": {wide(unicode.LittleEndian), 1}, "UTF-16 BE": {wide(unicode.BigEndian), 1},
		"damaged": {one[:20], 8}, "a bad value": {`{"snapshotLimitMiB": -1}`, 8},
	} {
		t.Run(name, func(t *testing.T) {
			atLimit := strings.Repeat("x", test.mib<<20)
			h := newHooked(t, atLimit)
			h.put(h.home.Keeper("settings.json"), test.settings)
			h.write(atLimit+"x", "small")
			records := h.records()
			require.Len(t, records, 2)
			assert.False(t, records[0].Skipped)
			assert.True(t, records[1].Skipped)
			assert.Equal(t, records[0].After, records[1].Before)
			assert.Equal(t, 1, snapshot.Count(h.folder).Blobs)
			assert.Equal(t, 2, strings.Count(h.read(h.manifest), `"blob"`), "the forge must not take it for a missing file")
		})
	}
}

func TestALimitOfZeroSavesNothing(t *testing.T) {
	h := newHooked(t, "old")
	h.put(h.home.Keeper("settings.json"), `{"snapshotLimitMiB": 0}`)
	h.write("new")
	assert.NoDirExists(t, h.folder)
}

func TestAToolRunsThoughItsSnapshotCannotBeSaved(t *testing.T) {
	h := newHooked(t, "old")
	h.put(h.folder, "a file in the folder's place")
	h.write("new")
	require.NoError(t, os.RemoveAll(h.home.Sessions()))
	h.write("newer")
	assert.NoDirExists(t, h.home.Sessions())
}

func TestSnapshotsSurviveTheForgeWritingBesideThemAndItsCutLines(t *testing.T) {
	h := newHooked(t, "old")
	h.put(filepath.Join(h.folder, "blobs", snapshot.Sum([]byte("old"))), "ol")
	h.put(h.manifest, `{"seq":1,"turn":1,"pa`)
	h.write("first")

	manifest, err := os.OpenFile(h.manifest, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	defer manifest.Close()
	var forge sync.WaitGroup
	done, forged := make(chan struct{}), 0
	forge.Go(func() {
		for tick := time.Tick(time.Millisecond); ; forged++ {
			select {
			case <-done:
				return
			case <-tick:
				_, _ = fmt.Fprintf(manifest, `{"seq":%d,"turn":1,"time":5,"tool":"edit","path":"/other","blob":null}`+"\n", forged)
			}
		}
	})
	contents := strings.Split("abcdefghijklmnop", "")
	h.write(contents...)
	close(done)
	forge.Wait()

	var saved []string
	for _, record := range h.records() {
		if data, whole := record.Bytes(); whole && record.After.Sum != "" {
			saved = append(saved, string(data))
		}
	}
	assert.Equal(t, append([]string{"old", "first"}, contents[:len(contents)-1]...), saved)
	assert.Len(t, h.records(), len(saved)+forged)
}
