package restore

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Service lists the bin of one home.
type Service struct{ *change.Engine }

// BinEntry is one entry of Keeper's bin.
type BinEntry struct {
	Entry     string  `json:"entry"`
	ID        *string `json:"id"`
	Title     *string `json:"title"`
	Bytes     int64   `json:"bytes"`
	DeletedAt *int64  `json:"deletedAt"`
	// Files are the project files that it holds.
	Files []string `json:"files"`

	// Kind is conversation, snapshots, cleanup, rollback, files or repair; it is empty when the manifest cannot be read.
	Kind string `json:"kind"`
	// State is kept, waiting (for an Undo), returned (from the system's bin) or not-recycled (the system refused it).
	State     string          `json:"state"`
	Cwd       *string         `json:"cwd"`
	Workspace *string         `json:"workspace"`
	FileCount int             `json:"fileCount"`
	Path      string          `json:"path"`
	Problem   *string         `json:"problem"`
	Why       *wording.Reason `json:"why"`
	// Backup is set for a repair that holds what a restore from that backup replaced.
	Backup *string `json:"backup"`
	// Tags and Note are those of the conversation in it.
	Tags []string `json:"tags"`
	Note *string  `json:"note"`
}

// The states of a BinEntry.
const (
	EntryKept        = "kept"
	EntryWaiting     = "waiting"
	EntryReturned    = "returned"
	EntryNotRecycled = "not-recycled"
)

// Count counts the entries, and those among them that the user took back out of the system's bin.
func (s *Service) Count(ctx context.Context) (entries, returned int, _ error) {
	all, err := s.List(ctx)
	return len(all), len(onlyReturned(all)), err
}

// Returned lists the entries that the user took back out of the system's bin.
func (s *Service) Returned(ctx context.Context) []BinEntry {
	all, _ := s.List(ctx)
	return onlyReturned(all)
}

func onlyReturned(entries []BinEntry) []BinEntry {
	return slices.DeleteFunc(entries, func(entry BinEntry) bool { return entry.State != EntryReturned })
}

// List lists Keeper's bin, the latest first.
func (s *Service) List(context.Context) ([]BinEntry, error) {
	entries, err := s.Catalog.Bin()
	if err != nil {
		return nil, err
	}
	// In this order, an entry on its way to the system's bin is either in the journal or gone, and never looks returned.
	unfinished, _ := s.Unfinished()
	entries = slices.DeleteFunc(entries, func(entry *bin.Entry) bool { return entry.Sent && !fsx.Exists(entry.Dir) })
	return jsonx.List(entries, func(entry *bin.Entry) BinEntry {
		usage, files := entry.Usage(), slices.DeleteFunc(slices.Clone(entry.ProjectFiles), impliedFolders(entry))
		row := BinEntry{
			Entry: entry.Entry, ID: jsonx.OrNull(entry.ID), Title: jsonx.OrNull(entry.Title), Bytes: usage.Bytes, DeletedAt: jsonx.OrNull(entry.DeletedAt),
			Files: jsonx.List(files, func(file bin.ProjectFile) string { return file.Path }), Kind: string(entry.Kind), State: EntryKept, Cwd: jsonx.OrNull(entry.Cwd), Workspace: jsonx.OrNull(entry.Workspace),
			FileCount: usage.Files, Path: entry.Dir, Why: wording.Of(entry.Err), Backup: jsonx.OrNull(entry.Backup),
			Tags: append([]string{}, entry.Labels().Tags...), Note: jsonx.OrNull(entry.Labels().Note),
		}
		switch {
		case unfinished[filepath.Base(entry.Dir)]:
		case entry.Sent:
			row.State = EntryReturned
		case entry.Refusal != nil:
			row.State, row.Why = EntryNotRecycled, entry.Refusal
		case entry.WaitUntil > 0:
			row.State = EntryWaiting
		}
		row.Problem = row.Why.Sentence()
		return row
	}), nil
}

// Restorable gives the entries of Keeper's bin that an uninstall restores. It leaves out what a repair or a rewind
// replaced, since restoring that would undo them, and what has no place in DSH to go back to, since no retry would help.
func (s *Service) Restorable(ctx context.Context) ([]string, error) {
	request, _, err := s.planBinRestore(ctx)
	return request.IDs, err
}

func (s *Service) planBinRestore(ctx context.Context) (*Request, change.Plan, error) {
	request := &Request{Selection: change.Selection{IDs: []string{}}}
	entries, err := s.List(ctx)
	for _, entry := range entries {
		if kind := bin.Kind(entry.Kind); kind != bin.Repair && kind != bin.Rollback {
			request.IDs = append(request.IDs, entry.Entry)
		}
	}
	if len(request.IDs) == 0 {
		return request, change.Plan{}, err
	}
	plan, err := s.Preview(ctx, request)
	placeless := map[string]bool{}
	for _, item := range plan.Items {
		placeless[item.ID] = errors.Is(item.Why, ErrPresent) || errors.Is(item.Why, ErrNoConversation)
	}
	request.IDs = slices.DeleteFunc(request.IDs, func(id string) bool { return placeless[id] })
	plan.Items = slices.DeleteFunc(plan.Items, func(item change.Result) bool { return placeless[item.ID] })
	return request, plan, err
}

// RestoreAll previews or makes the restores of an uninstall.
func (s *Service) RestoreAll(ctx context.Context, apply bool, progress change.Progress) []change.Result {
	request, plan, err := s.planBinRestore(ctx)
	switch {
	case err != nil:
	case plan.WillQueue:
		// No Keeper may be left to run the queue.
		for i := range plan.Items {
			if item := &plan.Items[i]; item.Status == change.Planned {
				item.Status, item.Why = change.Skipped, wording.New("uninstall-dsh-running")
				item.Reason, item.Files = item.Why.Sentence(), []change.File{}
			}
		}
	case apply:
		plan, err = s.Apply(ctx, request, progress)
	}
	if err != nil {
		return append(plan.Items, (&change.Item{ID: "bin", Action: change.Restore, Status: change.Failed, Why: wording.Of(err)}).Result())
	}
	return plan.Items
}
