package takeover

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// Service finds and imports what the plugins have left in one home.
type Service struct{ *change.Engine }

// Plugins is what the four community plugins have left in this home.
type Plugins struct {
	Installed      []plugins.Installation `json:"installed"`
	Offers         []*Offer               `json:"offers"`
	PendingDeletes []PendingDelete        `json:"pendingDeletes"`
	// Problems name the files that cannot be read.
	Problems []*wording.Reason `json:"problems"`
}

// PendingDelete is a conversation that session-manager deletes when DSH next starts with that plugin.
type PendingDelete struct {
	ID          string  `json:"id"`
	Title       *string `json:"title"`
	RequestedAt *int64  `json:"requestedAt"`
	Permanent   bool    `json:"permanent"`
	// Present says that it is still in the home, and Protected that it has a star or a lock, which the plugin ignores.
	Present   bool `json:"present"`
	Protected bool `json:"protected"`
}

// Find reads as much of the plugins' files as can be read.
func (s *Service) Find(ctx context.Context) (Plugins, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return Plugins{}, err
	}
	installed, installedErr := plugins.Installed(s.Layout())
	offers, offersErr := Offers(current)
	pending, pendingErr := plugins.PendingDeletes(s.Layout())
	return Plugins{
		Installed: installed, Offers: append([]*Offer{}, offers...), Problems: jsonx.Reasons(installedErr, offersErr, pendingErr),
		PendingDeletes: jsonx.List(pending, func(one plugins.PendingDelete) PendingDelete {
			row := PendingDelete{ID: one.ID, RequestedAt: jsonx.OrNull(one.RequestedAt), Permanent: !one.MoveToTrash}
			if c := current.Find(one.ID); c != nil {
				row.Title, row.Present, row.Protected = jsonx.OrNull(c.Title), true, c.IsProtected() || c.Locked
			}
			return row
		}),
	}, nil
}

const actionTakeOver = "import"

// PreviewImport plans importing these offers, or all if ids is nil. The unique start of an id will do.
func (s *Service) PreviewImport(ctx context.Context, ids []string) ([]change.Result, error) {
	return s.eachOffer(ctx, ids, false, nil)
}

// Import copies offers into Keeper's settings, marks and bin. It changes nothing of DSH's or the plugins'.
func (s *Service) Import(ctx context.Context, ids []string, progress change.Progress) (items []change.Result, err error) {
	err = s.WriteOwn(ctx, func() error {
		items, err = s.eachOffer(ctx, ids, true, progress)
		return err
	})
	change.Log(s.User.Log, "import-from-plugins", items, err)
	return items, err
}

// eachOffer gives an Item for each offer, and a skipped one for each bad value or file.
func (s *Service) eachOffer(ctx context.Context, ids []string, apply bool, progress change.Progress) ([]change.Result, error) {
	current, err := s.FreshState(ctx)
	if err != nil {
		return nil, err
	}
	offers, unread := Offers(current)
	offers, missing, err := pickOffers(offers, ids)
	if err != nil {
		return nil, errors.Join(err, unread)
	}
	var items []*change.Item
	skip := func(id string, why error) {
		items = append(items, (&change.Item{ID: id, Action: actionTakeOver}).Skip(why))
	}
	for done, offer := range offers {
		item := importItem(offer)
		if items = append(items, item); offer.Refusal != nil {
			item.Refuse(offer.Refusal)
		} else if apply && ctx.Err() != nil {
			item.Skip(wording.New("cancelled"))
		} else if apply {
			item.Conclude(offer.take(ctx, s.Layout()))
		}
		for _, fault := range offer.Faults {
			skip(offer.ID, fault)
		}
		progress.Report(done+1, len(offers))
	}
	for _, id := range missing {
		skip(id, wording.New("plugin-not-offered", "id", id).Because(unread))
	}
	if ids == nil && unread != nil {
		skip(plugins.SessionTools, unread)
	}
	return change.Results(items), nil
}

func pickOffers(offers []*Offer, typed []string) (picked []*Offer, missing []string, err error) {
	if typed == nil {
		return offers, nil, nil
	}
	known := jsonx.List(offers, func(offer *Offer) string { return offer.ID })
	sorted := slices.Sorted(slices.Values(known))
	for _, text := range typed {
		id, err := catalog.MatchID(sorted, text)
		if err != nil {
			return nil, nil, err
		}
		if at := slices.Index(known, id); at < 0 {
			missing = append(missing, text)
		} else if !slices.Contains(picked, offers[at]) {
			picked = append(picked, offers[at])
		}
	}
	return picked, missing, nil
}

func importItem(offer *Offer) *change.Item {
	item := &change.Item{ID: offer.ID, Title: jsonx.OrZero(offer.Title), Action: actionTakeOver, Status: change.Planned, Bytes: offer.Bytes}
	if len(offer.Marked) > 0 {
		item.Why = wording.New("plugin-keeps-"+offer.Plugin, "number", strconv.Itoa(len(offer.Marked)))
	}
	item.Remark(offer.Notes...)
	if len(offer.Changes) > 0 {
		changes := jsonx.List(offer.Changes, func(change Change) string { return change.Key + " = " + change.To })
		item.Remark(wording.New("plugin-sets", "settings", strings.Join(changes, ", ")))
	}
	return item
}
