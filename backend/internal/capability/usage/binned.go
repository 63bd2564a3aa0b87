package usage

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/index"
)

// EnterBin opens an account for each conversation in these entries that has none, as one deleted before there was a ledger.
func (l *Ledger) EnterBin(ctx context.Context, store *index.Index, entries []*bin.Entry) error {
	known, err := l.accounts()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if _, seen := l.binned.Load(entry.Dir); seen || entry.Kind != bin.Conversation {
			continue
		}
		among, logs := catalog.IndexedLogs(l.unentered(entry, known))
		records := store.Peek(ctx, logs)
		if err := l.enter(ctx, among, records, entry.ID); err != nil {
			return err
		}
		if entry.Files != nil && !slices.Contains(records, nil) {
			l.binned.Store(entry.Dir, true)
		}
	}
	return nil
}

func (l *Ledger) unentered(entry *bin.Entry, known accounts) (among []*catalog.Conversation) {
	var workspace *registry.Workspace
	for _, member := range entry.Members {
		if member.ID == entry.ID && member.Place != nil {
			workspace = &registry.Workspace{Title: member.Place.Title, Path: member.Place.Path}
		}
	}
	for _, part := range entry.Parts {
		if _, entered := known[part.ID]; !entered && part.ID != "" {
			folder := catalog.Inspect(l.home, entry.Path(part), l.home.Join(part.Origin))
			among = append(among, &catalog.Conversation{ID: part.ID, Folder: folder, Workspace: workspace})
		}
	}
	return among
}
