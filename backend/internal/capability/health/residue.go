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
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// graceTime spares what DSH has only just begun: it writes a record and a folder before the log.
const graceTime = 10 * time.Minute

// seesEverything says whether "no log here" means that there is none.
func seesEverything(current *change.State) bool { return current.ListErr == nil && !current.Segments }

func isAtRest(current *change.State, name, dir string, writtenAt int64) bool {
	_, resident := current.Host.Resident(name)
	return !resident && !current.Unfinished[name] && !current.MayBeResident(dir, writtenAt) && current.Now.Sub(time.UnixMilli(writtenAt)) >= graceTime
}

func ghosts(current *change.State) []catalog.Finding {
	if !seesEverything(current) {
		return nil
	}
	named := map[string]*catalog.Folder{}
	for _, folder := range current.Folders {
		named[layout.DecodeSegment(filepath.Base(folder.Dir))] = folder
	}
	var findings []catalog.Finding
	for id, records := range current.Records {
		folder := named[id]
		if current.Find(id) != nil || folder != nil && (folder.Log != "" || catalog.MayHoldLog(folder.Dir)) {
			continue
		}
		ghost, writtenAt := catalog.Finding{Kind: Ghost, ID: jsonx.OrNull(id), Path: records[0].Path, Advice: change.Delete, Why: wording.New("ghost")}, int64(0)
		var createdAt, idleSince int64
		for _, record := range records {
			ghost.Title, ghost.Cwd = cmp.Or(ghost.Title, jsonx.OrNull(record.Title)), cmp.Or(ghost.Cwd, jsonx.OrNull(record.Cwd))
			createdAt, idleSince = max(createdAt, record.CreatedAt), max(idleSince, record.LastPromptAt)
			ghost.Bytes, ghost.Files = ghost.Bytes+record.Bytes, ghost.Files+1
			if !record.Shared {
				writtenAt = max(writtenAt, record.Stamp.Time().UnixMilli())
			}
		}
		if !isAtRest(current, id, "", max(writtenAt, createdAt, idleSince)) {
			continue
		}
		ghost.CreatedAt, ghost.IdleSince = jsonx.OrNull(createdAt), jsonx.OrNull(idleSince)
		ghost.Archived, ghost.Pinned = slices.Contains(current.Registry.Archived, id), slices.Contains(current.Registry.Pinned, id)
		if current.Settings.SpareMarkedGhosts && (ghost.Archived || ghost.Pinned) {
			ghost.Advice, ghost.Why = catalog.Manual, wording.New("ghost-spared")
		}
		findings = append(findings, ghost.Because(ghost.Why))
	}
	slices.SortFunc(findings, func(a, b catalog.Finding) int {
		return cmp.Or(cmp.Compare(jsonx.OrZero(b.CreatedAt), jsonx.OrZero(a.CreatedAt)), cmp.Compare(jsonx.OrZero(a.ID), jsonx.OrZero(b.ID)))
	})
	return findings
}

func leftovers(current *change.State) []catalog.Finding {
	if !seesEverything(current) || current.RegistryErr != nil {
		return nil
	}
	suspects := slices.Clone(current.EmptyProjects)
	for _, folder := range current.Folders {
		if folder.Log == "" && folder.Fault == nil && !current.Registry.Names(folder.ID()) && current.Schedules[folder.ID()].Title == "" {
			suspects = append(suspects, folder.Dir)
		}
	}
	for _, file := range current.LooseFiles {
		if catalog.IsTombstone(filepath.Base(file)) {
			suspects = append(suspects, file)
		}
	}
	var findings []catalog.Finding
	for _, path := range suspects {
		id, usage := current.Relative(path), fsx.Measure(path)
		writtenAt := usage.Newest.UnixMilli()
		// Folders with a leading dot belong to version control, file sync and the like.
		if strings.Contains(id, "/.") && !catalog.IsTombstone(id) || !isAtRest(current, id, path, writtenAt) || catalog.MayHoldLog(path) {
			continue
		}
		leftover := catalog.Finding{
			Kind: Leftover, ID: &id, Path: path, Advice: change.Delete, Why: wording.New(leftoverCode(path)),
			Title: new(filepath.Base(path)), Bytes: usage.Bytes, Files: usage.Files, CreatedAt: jsonx.OrNull(writtenAt),
		}
		if why := reasonToKeep(current, leftover); why != nil {
			leftover.Advice, leftover.Why = catalog.Manual, leftover.Why.Because(why)
		}
		findings = append(findings, leftover.Because(leftover.Why))
	}
	return findings
}

func reasonToKeep(current *change.State, leftover catalog.Finding) error {
	id, project := layout.DecodeSegment(filepath.Base(leftover.Path)), strings.Split(*leftover.ID, "/")[1]
	_, starred := current.Marks.Favorite(id)
	switch {
	case starred:
		return wording.New("favorite")
	case current.Marks.Locked(id):
		return wording.New("locked")
	case !layout.IsProjectKey(project) && leftover.Files > 0:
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
