// Package takeover offers what the community plugins keep, and copies it into Keeper's own files.
package takeover

import (
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/store/state"
)

// Offer is one plugin's settings, its stars or locks, or one entry of session-tools' bin.
type Offer struct {
	ID, Plugin string
	// Refusal says why it cannot be imported.
	Refusal error
	// Faults name the values and files that an import leaves out because they are bad, and Notes those that it leaves
	// out by design.
	Faults, Notes []error

	Changes []Change

	// Marked are the conversations whose stars or locks keep copies.
	Marked []string
	keep   func(layout.Home, []string) error

	Entry *plugins.TrashEntry
	Bytes int64

	// digest changes when the plugin's values do, and they are then offered again.
	digest string
}

// Offers gives what has not been imported yet. With an error, it gives as much as can be read.
func Offers(current *change.State) ([]*Offer, error) {
	imported, err := state.ReadImports(current.Home)
	if err != nil {
		return nil, err
	}
	trash, trashErr := plugins.SessionToolsTrash(current.Home)
	offers := slices.DeleteFunc(settingsOffers(current), func(offer *Offer) bool {
		return imported[offer.ID] == offer.digest || len(offer.Changes)+len(offer.Faults)+len(offer.Notes) == 0
	})
	offers = append(offers, marksOffers(current)...)
	entries, binErr := current.Bin()
	for _, entry := range trash {
		if _, taken := imported[entry.EntryID]; !taken && !isInBin(entries, entry) {
			imported[entry.EntryID] = ""
			offers = append(offers, entryOffer(entry))
		}
	}
	return offers, errors.Join(trashErr, binErr)
}

// Take imports an offer. The caller holds Keeper's lock.
func (o *Offer) Take(ctx context.Context, home layout.Home) (err error) {
	switch {
	case o.Refusal != nil:
		return o.Refusal
	case o.keep != nil:
		return o.keep(home, o.Marked)
	case o.Entry != nil:
		err = copyEntry(ctx, home, *o.Entry)
	case len(o.Changes) > 0:
		values := map[string]string{}
		for _, change := range o.Changes {
			values[change.Key] = change.To
		}
		err = state.SetSettings(home, values)
	}
	if err != nil {
		return err
	}
	return state.NoteImport(home, o.ID, o.digest)
}
