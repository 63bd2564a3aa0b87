package keeper

import (
	"context"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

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
	State     string  `json:"state"`
	Cwd       *string `json:"cwd"`
	Workspace *string `json:"workspace"`
	FileCount int     `json:"fileCount"`
	Path      string  `json:"path"`
	Problem   *string `json:"problem"`
	Why       *Reason `json:"why"`
}

// The states of a BinEntry.
const (
	entryKept        = "kept"
	entryWaiting     = "waiting"
	entryReturned    = "returned"
	entryNotRecycled = "not-recycled"
)

// Bin lists Keeper's bin, the latest first.
func (s *Service) Bin(context.Context) ([]BinEntry, error) {
	entries, err := s.catalog.Bin()
	if err != nil {
		return nil, err
	}
	// In this order, an entry on its way to the system's bin is either in the journal or gone, and never looks returned.
	unfinished, _ := s.Unfinished()
	entries = slices.DeleteFunc(entries, func(entry *bin.Entry) bool { return entry.Sent && !fsx.Exists(entry.Dir) })
	return each(entries, func(entry *bin.Entry) BinEntry {
		usage := entry.Usage()
		row := BinEntry{
			Entry: entry.Entry, ID: orNull(entry.ID), Title: orNull(entry.Title), Bytes: usage.Bytes, DeletedAt: orNull(entry.DeletedAt),
			Files: each(entry.ProjectFiles, func(file bin.ProjectFile) string { return file.Path }), Kind: string(entry.Kind), State: entryKept, Cwd: orNull(entry.Cwd), Workspace: orNull(entry.Workspace),
			FileCount: usage.Files, Path: entry.Dir, Why: wording.Of(entry.Err),
		}
		switch {
		case unfinished[filepath.Base(entry.Dir)]:
		case entry.Sent:
			row.State = entryReturned
		case entry.Refusal != nil:
			row.State, row.Why = entryNotRecycled, entry.Refusal
		case entry.WaitUntil > 0:
			row.State = entryWaiting
		}
		row.Problem = row.Why.Sentence()
		return row
	}), nil
}
