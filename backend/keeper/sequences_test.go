package keeper_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// eventsAnywhere hashes the events of every log in the home or in its bin, by id.
func (f *fixture) eventsAnywhere() map[string]string {
	sums := map[string]string{}
	require.NoError(f.t, filepath.WalkDir(f.home.Dir, func(path string, entry fs.DirEntry, err error) error {
		if _, isLog := sessionlog.ParseName(entry.Name()); err != nil || !isLog {
			return err
		}
		header, _ := sessionlog.ReadHeader(path)
		hash, lines := sha256.New(), 0
		_, err = sessionlog.Scan(context.Background(), path, sessionlog.Cursor{}, func(line []byte) error {
			if lines++; lines > 1 {
				hash.Write(line)
			}
			return nil
		})
		sums[header.ID] = fmt.Sprintf("%x", hash.Sum(nil))
		return err
	}))
	return sums
}

// everyFile hashes the logs, snapshots and project files, wherever they lie.
func (f *fixture) everyFile() []string {
	sums := dshtest.Checksums(f.t, filepath.Dir(f.home.Dir))
	maps.DeleteFunc(sums, func(path, _ string) bool { return strings.HasSuffix(path, ".json") })
	return slices.Collect(maps.Values(sums))
}

func TestNoSequenceOfChangesLosesAConversationOrStopsDSH(t *testing.T) {
	t.Parallel()
	done := map[string]int{}
	var f *fixture
	for seed := range uint64(3) {
		random, ids := rand.New(rand.NewPCG(seed, 5)), []string{"a", "b", "c", "d"}
		f = twoWorkspaces(t, talk{ID: "a", Snapshots: 1, Creates: []string{"a.txt"}}, talk{ID: "sub", Owner: "a"},
			talk{ID: "b", Pinned: true, Creates: []string{"deep/b.txt"}}, talk{ID: "c", Folder: "other", Archived: true}, talk{ID: "d", Ungrouped: true})
		events, exported := f.eventsAnywhere(), f.export()
		files := slices.Collect(maps.Values(dshtest.Checksums(t, f.folder(""))))
		for step := range 40 {
			id, workspaces := ids[random.IntN(len(ids))], f.registry().Workspaces
			folder := workspaces[random.IntN(len(workspaces))].Path
			request := []asked{
				archive(id), unarchive(id), remove(id), restore(id), restore(id), moveTo(folder, id), moveTo(folder, id),
				{Action: "import", Source: exported, Folder: folder, IDs: []string{id}}, relink(folder, f.folder(fmt.Sprint("renamed-", step))),
			}[random.IntN(9)]
			if request.WithFiles = random.IntN(2) == 0; request.Action == "relink" {
				require.NoError(t, os.Rename(folder, request.Folder))
			}
			at := fmt.Sprintf("seed %d, step %d: %+v", seed, step, request)
			for _, item := range f.apply(request).Items {
				require.NotEqual(t, "failed", item.Status, "%s: %v", at, item.Why)
				if item.Status == "done" {
					done[item.Action]++
				}
			}
			require.Equal(t, events, f.eventsAnywhere(), at)
			require.Subset(t, f.everyFile(), files, at)
			present := f.all()
			require.Equal(t, slices.Contains(present, "a"), slices.Contains(present, "sub"), at)
			for _, finding := range f.findings() {
				require.NotEqual(t, "damaged", finding.Kind, "%s: %s", at, finding.Detail)
			}
		}
	}
	require.Len(t, done, 7, "each kind of change must have happened")
	f.bootsAndAgrees()
}
