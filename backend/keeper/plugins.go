package keeper

import (
	"context"

	"dsh-keeper/backend/internal/capability/takeover"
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
	current, err := s.CurrentState(ctx)
	if err != nil {
		return Plugins{}, err
	}
	installed, installedErr := plugins.Installed(s.home)
	offers, offersErr := takeover.Offers(current)
	pending, pendingErr := plugins.PendingDeletes(s.home)
	return Plugins{
		Installed: each(installed, installedOf), Offers: each(offers, offerOf), Problems: reasons(installedErr, offersErr, pendingErr),
		PendingDeletes: each(pending, func(one plugins.PendingDelete) PendingDelete {
			row := PendingDelete{ID: one.ID, RequestedAt: orNull(one.RequestedAt), Permanent: !one.MoveToTrash}
			if c := current.Find(one.ID); c != nil {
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
