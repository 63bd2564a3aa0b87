package change

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
)

const (
	// ClockTick is by how many milliseconds a file system's clock may lag behind DSH's.
	ClockTick = 16
	// placingTime is how long after its plan a change of Keeper's is taken to have put its files in place.
	placingTime = 10 * time.Second
)

// period is a stretch of time in which folders were made for the conversation: any on the way to a path, or with no path any at all.
type period struct {
	from, until int64
	path        string
}

// folderHistory is what a conversation and its subagents did that can make a folder. No log names the folders that a call
// made, so the evidence is a folder's own time of creation.
type folderHistory struct {
	// began is when the conversation was created.
	began    int64
	periods  []period
	commands []*filecalls.Command
}

// removeEmptied removes the folders that the item's files have left empty, if the conversation made them.
// It is only tidying: a folder that cannot be judged or removed stays.
func (r *run) removeEmptied(item *Item) {
	if !item.Traits.RemovesEmptiedFolders {
		return
	}
	done := sync.OnceValue(func() folderHistory { return r.folderHistoryOf(item) })
	for _, file := range item.fileChanges() {
		if !file.applied || fsx.Confine(file.Root, file.Path) != nil {
			continue
		}
		for folder := filepath.Dir(file.Path); fsx.Confine(file.Root, folder) == nil && fsx.IsEmpty(folder); folder = filepath.Dir(folder) {
			if !done().made(folder, file.Since) || r.home.Writer.Remove(folder) != nil {
				break
			}
		}
	}
}

func (d folderHistory) made(folder string, since int64) bool {
	born, since := fsx.CreationTime(folder).UnixMilli(), cmp.Or(since, d.began)
	// A command that names it may have removed the one that was there.
	replaced := slices.ContainsFunc(d.commands, func(command *filecalls.Command) bool {
		return command.Time >= since && command.Time-ClockTick <= born && command.Names(folder) != filecalls.NamesNothing
	})
	return slices.ContainsFunc(d.periods, func(p period) bool {
		_, leadsThere := moves.Below(folder, p.path)
		return (leadsThere || p.path == "" && !replaced) && p.from >= since && born >= max(p.from-ClockTick, since) && born <= p.until
	})
}

func (r *run) folderHistoryOf(item *Item) (all folderHistory) {
	if c := item.Conversation; c != nil {
		all.began = c.Header.CreatedAt
	}
	for _, dir := range r.heldFolders(item) {
		var calls filecalls.Reader
		var made []filecalls.Call
		// A log that is damaged still tells what came before the damage.
		_, _ = sessionlog.Scan(context.Background(), catalog.Inspect(r.home, dir, dir).Log, sessionlog.Cursor{}, func(line []byte) error {
			for _, change := range calls.Add(line) {
				if change.Kind == filecalls.Created {
					made = append(made, change.Call)
				}
			}
			return nil
		})
		for _, command := range calls.Shell {
			made, all.commands = append(made, command.Call), append(all.commands, command)
		}
		for _, call := range made {
			// A fork can go back into what it inherited, but does not own it.
			if call.Seq >= calls.Seed.Count || item.Traits.CoversInherited {
				all.periods = append(all.periods, period{from: call.Time, until: call.EndedAt})
			}
		}
		history, _ := moves.Read(dir)
		for _, move := range history {
			for _, file := range move.Files {
				all.placed(moves.Join(move.To, file), move.At)
			}
		}
	}
	entries, _ := r.Catalog.Bin()
	for _, entry := range entries {
		for _, file := range entry.ProjectFiles {
			if entry.Kind == bin.Rollback && entry.ID == item.ID && file.Name == "" {
				all.placed(file.Path, entry.DeletedAt)
			}
		}
	}
	return all
}

// placed notes a file that Keeper itself brought, by a move or by undoing a rollback.
func (d *folderHistory) placed(path string, at int64) {
	d.periods = append(d.periods, period{at, at + placingTime.Milliseconds(), path})
}

// heldFolders gives the folders of the item's conversations where they are now, which may be the bin.
func (r *run) heldFolders(item *Item) (dirs []string) {
	for _, part := range item.parts() {
		dirs = append(dirs, r.entries.opened[item.Entry].Path(part))
	}
	for _, arrival := range item.arrivals() {
		dirs = append(dirs, r.home.Join(arrival.Place))
	}
	for _, hold := range item.Holds {
		dirs = append(dirs, r.home.Join(hold.Dir))
	}
	return filter(dirs, fsx.Exists)
}

// missingFolders are those that writing a file would make, the innermost first.
func missingFolders(path string) (folders []string) {
	for folder := filepath.Dir(path); folder != path && fsx.IsAbsent(folder); path, folder = folder, filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}
