package keeper

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/capability/takeover"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/wording"
)

const actionTakeOver = "import"

// PreviewPluginImport plans importing these offers, or all if ids is nil. The unique start of an id will do.
func (s *Service) PreviewPluginImport(ctx context.Context, ids []string) ([]change.Result, error) {
	return s.eachOffer(ctx, ids, nil, func(item *change.Item, offer *takeover.Offer) {})
}

// ImportFromPlugins copies offers into Keeper's settings, marks and bin. It changes nothing of DSH's or the plugins'.
func (s *Service) ImportFromPlugins(ctx context.Context, ids []string, progress Progress) (items []change.Result, err error) {
	err = s.store(ctx, func() error {
		items, err = s.eachOffer(ctx, ids, progress, func(item *change.Item, offer *takeover.Offer) {
			if ctx.Err() != nil {
				item.Skip(wording.New("cancelled"))
			} else {
				item.Conclude(offer.Take(ctx, s.home))
			}
		})
		return err
	})
	logChange("import-from-plugins", items, err)
	return items, err
}

// eachOffer gives an Item for each offer, and a skipped one for each bad value or file.
func (s *Service) eachOffer(ctx context.Context, ids []string, progress Progress, take func(*change.Item, *takeover.Offer)) ([]change.Result, error) {
	current, err := s.FreshState(ctx)
	if err != nil {
		return nil, err
	}
	offers, unread := takeover.Offers(current)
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
		if items = append(items, item); !item.Refuse(offer.Refusal) {
			take(item, offer)
		}
		for _, fault := range offer.Faults {
			skip(offer.ID, fault)
		}
		if progress != nil {
			progress(done+1, len(offers))
		}
	}
	for _, id := range missing {
		skip(id, wording.New("plugin-not-offered", "id", id).Because(unread))
	}
	if ids == nil && unread != nil {
		skip(plugins.SessionTools, unread)
	}
	return change.Results(items), nil
}

func pickOffers(offers []*takeover.Offer, typed []string) (picked []*takeover.Offer, missing []string, err error) {
	if typed == nil {
		return offers, nil, nil
	}
	known := each(offers, func(offer *takeover.Offer) string { return offer.ID })
	sorted := slices.Sorted(slices.Values(known))
	for _, text := range typed {
		id, err := match(sorted, text)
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

func importItem(offer *takeover.Offer) *change.Item {
	item := &change.Item{ID: offer.ID, Action: actionTakeOver, Status: change.Planned, Bytes: offer.Bytes}
	if offer.Entry != nil {
		item.Title = offer.Entry.Title
	}
	if len(offer.Marked) > 0 {
		item.Why = wording.New("plugin-keeps-"+offer.Plugin, "number", strconv.Itoa(len(offer.Marked)))
	}
	for _, note := range slices.Backward(offer.Notes) {
		remark := *wording.Of(note)
		remark.Cause, item.Why = item.Why, &remark
	}
	if len(offer.Changes) > 0 {
		changes := each(offer.Changes, func(change takeover.Change) string { return change.Key + " = " + change.To })
		sets := wording.New("plugin-sets", "settings", strings.Join(changes, ", "))
		sets.Cause, item.Why = item.Why, sets
	}
	return item
}
