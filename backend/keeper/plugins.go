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

// Plugins is what the four community plugins have left in this home.
type Plugins struct {
	Installed      []InstalledPlugin `json:"installed"`
	Offers         []Offer           `json:"offers"`
	PendingDeletes []PendingDelete   `json:"pendingDeletes"`
	// Problems name the files that cannot be read.
	Problems []*Reason `json:"problems"`
}

// InstalledPlugin is a plugin in one of DSH's profiles.
type InstalledPlugin struct {
	// Plugin is forge, auto-archive, session-manager or session-tools.
	Plugin  string `json:"plugin"`
	Package string `json:"package"`
	Profile string `json:"profile"`
	// Reason is Why as an English sentence: what it does behind Keeper's back.
	Reason string  `json:"reason"`
	Why    *Reason `json:"why"`
	// Remove is the command that uninstalls it.
	Remove string `json:"remove"`
}

// Offer is a plugin's settings, its stars or locks, or an entry of session-tools' bin, that has not been imported yet.
type Offer struct {
	ID     string `json:"id"`
	Plugin string `json:"plugin"`
	// Kind is settings, marks or entry.
	Kind    string          `json:"kind"`
	Changes []SettingChange `json:"changes"`
	// Marked are the conversations whose stars (the forge) or locks (session-tools) are only in the plugin's file.
	Marked []string `json:"marked"`

	// Conversation and what follows describe an entry. Files are its project files.
	Conversation *string  `json:"conversation"`
	Title        *string  `json:"title"`
	Bytes        int64    `json:"bytes"`
	DeletedAt    *int64   `json:"deletedAt"`
	Files        []string `json:"files"`

	// Refusal says why it cannot be imported. An import leaves out the bad values that Faults name, and what Notes name.
	Refusal *Reason   `json:"refusal"`
	Faults  []*Reason `json:"faults"`
	Notes   []*Reason `json:"notes"`
}

// SettingChange has its values written as on the command line.
type SettingChange struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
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

// Plugins reads as much of the plugins' files as can be read.
func (s *Service) Plugins(ctx context.Context) (Plugins, error) {
	scene, err := s.scene(ctx)
	if err != nil {
		return Plugins{}, err
	}
	installed, installedErr := plugins.Installed(s.home)
	offers, offersErr := takeover.Offers(scene)
	pending, pendingErr := plugins.PendingDeletes(s.home)
	return Plugins{
		Installed: each(installed, installedOf), Offers: each(offers, offerOf), Problems: reasons(installedErr, offersErr, pendingErr),
		PendingDeletes: each(pending, func(one plugins.PendingDelete) PendingDelete {
			row := PendingDelete{ID: one.ID, RequestedAt: orNull(one.RequestedAt), Permanent: !one.MoveToTrash}
			if c := scene.Find(one.ID); c != nil {
				row.Title, row.Present, row.Protected = orNull(c.Title), true, c.IsProtected() || c.Locked
			}
			return row
		}),
	}, nil
}

func installedOf(found plugins.Installation) InstalledPlugin {
	why := wording.New("plugin-" + found.Plugin)
	return InstalledPlugin{
		Plugin: found.Plugin, Package: found.Package, Profile: found.Profile, Reason: why.Error(), Why: why, Remove: found.RemoveCommand(),
	}
}

func offerOf(offer *takeover.Offer) Offer {
	row := Offer{
		ID: offer.ID, Plugin: offer.Plugin, Kind: "settings", Bytes: offer.Bytes, Files: []string{}, Marked: []string{},
		Changes: each(offer.Changes, func(change takeover.Change) SettingChange { return SettingChange(change) }),
		Refusal: wording.Of(offer.Refusal), Faults: reasons(offer.Faults...), Notes: reasons(offer.Notes...),
	}
	if len(offer.Marked) > 0 {
		row.Kind, row.Marked = "marks", offer.Marked
	}
	if entry := offer.Entry; entry != nil {
		row.Kind, row.Conversation, row.Title, row.DeletedAt = "entry", &entry.SessionID, orNull(entry.Title), orNull(entry.DeletedAt)
		row.Files = each(entry.Files, func(file plugins.TrashFile) string { return file.Original })
	}
	return row
}

// PreviewPluginImport plans importing these offers, or all if ids is nil. The unique start of an id will do.
func (s *Service) PreviewPluginImport(ctx context.Context, ids []string) ([]Item, error) {
	return s.eachOffer(ctx, ids, nil, func(item *change.Item, offer *takeover.Offer) {})
}

// ImportFromPlugins copies offers into Keeper's settings, marks and bin. It changes nothing of DSH's or the plugins'.
func (s *Service) ImportFromPlugins(ctx context.Context, ids []string, progress Progress) (items []Item, err error) {
	err = s.store(ctx, func() error {
		items, err = s.eachOffer(ctx, ids, progress, func(item *change.Item, offer *takeover.Offer) {
			if ctx.Err() != nil {
				item.Skip(wording.New("cancelled"))
			} else if err := offer.Take(ctx, s.home); err != nil {
				item.Status, item.Why = StatusFailed, wording.Of(err)
			} else {
				item.Status = StatusDone
			}
		})
		return err
	})
	logChange("import-from-plugins", items, err)
	return items, err
}

// eachOffer gives an Item for each offer, and a skipped one for each bad value or file.
func (s *Service) eachOffer(ctx context.Context, ids []string, progress Progress, take func(*change.Item, *takeover.Offer)) ([]Item, error) {
	view, err := s.catalog.Fresh(ctx)
	if err != nil {
		return nil, err
	}
	scene, _ := s.engine.Scene(view)
	offers, unread := takeover.Offers(scene)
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
	return each(items, itemOf), nil
}

const actionTakeOver = "import"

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
	item := &change.Item{ID: offer.ID, Action: actionTakeOver, Status: StatusPlanned, Bytes: offer.Bytes}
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
