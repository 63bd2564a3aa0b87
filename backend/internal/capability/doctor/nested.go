package doctor

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/wording"
)

// nestedFiles finds the JSON files, other than logs, that nest past the limit. DSH may read them, so none is said to stop it.
func (d *Doctor) nestedFiles(ctx context.Context, current *change.State) (all []*Diagnosis) {
	home := current.Home
	var caches []string
	if current.CacheErr != nil {
		caches = append(caches, home.CacheFile())
	}
	for _, records := range current.Records {
		for _, record := range records {
			if !record.Shared && record.CreatedAt == 0 {
				caches = append(caches, record.Path)
			}
		}
	}
	slices.Sort(caches)
	for _, path := range caches {
		if d.isTooDeep(ctx, path) {
			diagnosis := aboutFile(current, path, nil)
			diagnosis.add(logrepair.Fault{Why: fsx.TooDeep(path), Repair: wording.New("cache-stops-dsh-repair")})
			diagnosis.StopsDSH, diagnosis.Loses = false, wording.New("cache-loses")
			all = append(all, diagnosis)
		}
	}

	others := slices.Concat(plugins.Files(home, current.MarkFiles.Forge), jsonIn(home.Keeper()), binFiles(bin.Folder(home)))
	// An open file keeps DSH on Windows from replacing it, so these are read again only after an error.
	if current.RegistryErr != nil || current.ScheduleErr != nil {
		others = append(others, home.Registry(), home.Schedule())
	}
	for _, c := range current.Conversations {
		if _, read := d.readings.peek(c.Log, c.Stamp); read && c.HasSnapshots {
			others = append(others, snapshotManifest(c))
		}
	}
	for _, path := range others {
		if d.isTooDeep(ctx, path) {
			all = append(all, &Diagnosis{ID: current.Relative(path), Title: filepath.Base(path), Path: path, Causes: []*wording.Reason{fsx.TooDeep(path)}})
		}
	}
	return all
}

func snapshotManifest(c *catalog.Conversation) string { return snapshot.Manifest(c.Snapshots()) }

func (d *Doctor) isTooDeep(ctx context.Context, path string) bool {
	return fsx.StampOf(path).Size > fsx.MaxDepth && d.tooDeep.of(ctx, path, func(_ context.Context, path string) bool {
		text, _ := fsx.ReadText(path)
		if strings.HasSuffix(path, ".jsonl") {
			return slices.ContainsFunc(bytes.Split(text, []byte("\n")), fsx.IsTooDeep)
		}
		return fsx.IsTooDeep(text)
	})
}

func jsonIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func binFiles(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name(), bin.ManifestFile), filepath.Join(folder, entry.Name(), bin.RecordsFile))
	}
	return paths
}
