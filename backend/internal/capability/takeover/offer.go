// Package takeover offers what the community plugins keep, and copies it into Keeper's own files.
package takeover

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Offer is a plugin's settings, its stars or locks, or an entry of session-tools' bin, that has not been imported yet.
type Offer struct {
	ID     string `json:"id"`
	Plugin string `json:"plugin"`
	// Kind is settings, marks or entry.
	Kind    string   `json:"kind"`
	Changes []Change `json:"changes"`
	// Marked are the conversations whose stars (the forge) or locks (session-tools) are only in the plugin's file.
	Marked []string `json:"marked"`

	// Conversation and what follows describe an entry. Files are its project files.
	Conversation *string  `json:"conversation"`
	Title        *string  `json:"title"`
	Bytes        int64    `json:"bytes"`
	DeletedAt    *int64   `json:"deletedAt"`
	Files        []string `json:"files"`

	// Refusal says why it cannot be imported. An import leaves out the bad values that Faults name, and what Notes name.
	Refusal *wording.Reason   `json:"refusal"`
	Faults  []*wording.Reason `json:"faults"`
	Notes   []*wording.Reason `json:"notes"`

	keep  func([]string) error
	entry *plugins.TrashEntry
	// digest changes when the plugin's values do, and they are then offered again.
	digest string
}

func newOffer(id, plugin, kind string) *Offer {
	return &Offer{
		ID: id, Plugin: plugin, Kind: kind, Changes: []Change{}, Marked: []string{}, Files: []string{},
		Faults: []*wording.Reason{}, Notes: []*wording.Reason{},
	}
}

// refuse keeps the first reason.
func (o *Offer) refuse(errs ...error) { o.Refusal = cmp.Or(o.Refusal, wording.Of(cmp.Or(errs...))) }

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

// take imports an offer that is not refused. The caller holds Keeper's lock.
func (o *Offer) take(ctx context.Context, home layout.Home) (err error) {
	switch {
	case o.keep != nil:
		return o.keep(o.Marked)
	case o.entry != nil:
		err = copyEntry(ctx, home, *o.entry)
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

// marksOffers are the stars and locks in this home that would go with a plugin's file.
func marksOffers(current *change.State) []*Offer {
	stars := newOffer(plugins.Forge+"-stars", plugins.Forge, "marks")
	locks := newOffer(plugins.SessionTools+"-locks", plugins.SessionTools, "marks")
	stars.keep, locks.keep = current.MarkFiles.KeepFavorites, current.MarkFiles.KeepLocks
	for _, c := range current.Conversations {
		starred, locked := current.Marks.OnlyInPlugins(c.ID)
		if starred {
			stars.Marked = append(stars.Marked, c.ID)
		}
		if locked {
			locks.Marked = append(locks.Marked, c.ID)
		}
	}
	return slices.DeleteFunc([]*Offer{stars, locks}, func(offer *Offer) bool { return len(offer.Marked) == 0 })
}
