package health

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// settlingTime spares what DSH has only just begun: it writes a record and a folder before the log.
const settlingTime = 10 * time.Minute

// seesEverything says whether "no log here" means that there is none.
func seesEverything(scene *change.Scene) bool { return scene.ListErr == nil && !scene.Segments }

func isAtRest(scene *change.Scene, name, dir string, writtenAt int64) bool {
	_, resident := scene.Host.Resident(name)
	return !resident && !scene.Unsettled[name] && !scene.MayBeResident(dir, writtenAt) && scene.Now.Sub(time.UnixMilli(writtenAt)) >= settlingTime
}

func ghosts(scene *change.Scene) []Finding {
	if !seesEverything(scene) {
		return nil
	}
	named := map[string]*catalog.Folder{}
	for _, folder := range scene.Folders {
		named[layout.DecodeSegment(filepath.Base(folder.Dir))] = folder
	}
	var findings []Finding
	for id, records := range scene.Records {
		folder := named[id]
		if scene.Find(id) != nil || folder != nil && (folder.Log != "" || catalog.MayHoldLog(folder.Dir)) {
			continue
		}
		ghost, writtenAt := Finding{Kind: Ghost, ID: id, Path: records[0].Path, Advice: change.Delete, Why: wording.New("ghost")}, int64(0)
		for _, record := range records {
			ghost.Title, ghost.Cwd = cmp.Or(ghost.Title, record.Title), cmp.Or(ghost.Cwd, record.Cwd)
			ghost.CreatedAt, ghost.IdleSince = max(ghost.CreatedAt, record.CreatedAt), max(ghost.IdleSince, record.LastPromptAt)
			ghost.Usage.Bytes, ghost.Usage.Files = ghost.Usage.Bytes+record.Bytes, ghost.Usage.Files+1
			if !record.Shared {
				writtenAt = max(writtenAt, record.Stamp.Time().UnixMilli())
			}
		}
		if !isAtRest(scene, id, "", max(writtenAt, ghost.CreatedAt, ghost.IdleSince)) {
			continue
		}
		ghost.Archived, ghost.Pinned = slices.Contains(scene.Registry.Archived, id), slices.Contains(scene.Registry.Pinned, id)
		if scene.Settings.SpareMarkedGhosts && (ghost.Archived || ghost.Pinned) {
			ghost.Advice, ghost.Why = Manual, wording.New("ghost-spared")
		}
		findings = append(findings, ghost)
	}
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	return findings
}

func leftovers(scene *change.Scene) []Finding {
	if !seesEverything(scene) || scene.RegistryErr != nil {
		return nil
	}
	suspects := slices.Clone(scene.EmptyProjects)
	for _, folder := range scene.Folders {
		if folder.Log == "" && folder.Fault == nil && !scene.Registry.Names(folder.ID()) && scene.Schedules[folder.ID()].Title == "" {
			suspects = append(suspects, folder.Dir)
		}
	}
	for _, file := range scene.LooseFiles {
		if catalog.IsTombstone(filepath.Base(file)) {
			suspects = append(suspects, file)
		}
	}
	var findings []Finding
	for _, path := range suspects {
		id, usage := scene.Relative(path), fsx.Measure(path)
		writtenAt := usage.Newest.UnixMilli()
		// Folders with a leading dot belong to version control, file sync and the like.
		if strings.Contains(id, "/.") && !catalog.IsTombstone(id) || !isAtRest(scene, id, path, writtenAt) || catalog.MayHoldLog(path) {
			continue
		}
		leftover := Finding{
			Kind: Leftover, ID: id, Path: path, Advice: change.Delete, Why: wording.New(leftoverCode(path)),
			Title: filepath.Base(path), Usage: usage, CreatedAt: writtenAt,
		}
		if why := reasonToKeep(scene, leftover); why != nil {
			leftover.Advice, leftover.Why = Manual, leftover.Why.Because(why)
		}
		findings = append(findings, leftover)
	}
	return findings
}

func reasonToKeep(scene *change.Scene, leftover Finding) error {
	id, project := layout.DecodeSegment(filepath.Base(leftover.Path)), strings.Split(leftover.ID, "/")[1]
	_, starred := scene.Marks.Favorite(id)
	switch {
	case starred:
		return wording.New("favorite")
	case scene.Marks.Locked(id):
		return wording.New("locked")
	case !layout.IsProjectKey(project) && leftover.Usage.Files > 0:
		return wording.New("leftover-foreign")
	}
	return nil
}

func leftoverCode(path string) string {
	inside, _ := os.ReadDir(path)
	switch {
	case catalog.IsTombstone(filepath.Base(path)),
		slices.ContainsFunc(inside, func(entry fs.DirEntry) bool { return catalog.IsTombstone(entry.Name()) }):
		return "leftover-tombstone"
	case len(inside) == 0:
		return "leftover-empty"
	}
	return "leftover-no-log"
}
