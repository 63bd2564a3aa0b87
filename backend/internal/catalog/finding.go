package catalog

import (
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// Damaged is the kind of the doctor's findings.
	Damaged = "damaged"
	// Manual is the advice to leave it to the user. The other advice is an action.
	Manual = "manual"
)

// Finding is one thing that the check found.
type Finding struct {
	// Kind is ungrouped, ghost-cache, leftover, missing-folder or damaged.
	Kind string  `json:"kind"`
	ID   *string `json:"id"`
	Path string  `json:"path"`
	// Line is the first wrong one of a configuration file.
	Line *int `json:"line"`
	// Advice is attach, archive or delete, which a cleanup follows; repair; or manual.
	Advice   string `json:"advice"`
	StopsDSH bool   `json:"stopsDsh"`
	// Detail is Why, the cause, as an English sentence.
	Detail string          `json:"detail"`
	Why    *wording.Reason `json:"why"`

	// Causes has Why and any further ones. Repairs says what a repair does, and Loses what then leaves DSH.
	Causes  []*wording.Reason `json:"causes"`
	Repairs []*wording.Reason `json:"repairs"`
	Loses   *wording.Reason   `json:"loses"`
	// Note says that it may be no damage. It is repaired only when named.
	Note bool `json:"note"`
	// SoundCopy is offered for a log that no repair can mend without loss, or is null.
	SoundCopy *SoundCopy `json:"soundCopy"`

	Title     *string `json:"title"`
	Cwd       *string `json:"cwd"`
	Bytes     int64   `json:"bytes"`
	Files     int     `json:"files"`
	CreatedAt *int64  `json:"createdAt"`
	IdleSince *int64  `json:"idleSince"`
	// Archived and Pinned say that the registry still marks a ghost's id so.
	Archived bool `json:"archived"`
	Pinned   bool `json:"pinned"`
}

// Key is the same for one finding in each check.
func (f Finding) Key() string {
	if f.ID == nil {
		return f.Kind + f.Detail
	}
	return f.Kind + *f.ID
}

// SoundCopy is the last backup from which DSH would load a conversation.
type SoundCopy struct {
	Backup string `json:"backup"`
	At     int64  `json:"at"`
	// From is the folder to restore it from.
	From string `json:"from"`
	// NewerTurns can still be read in the damaged log, and are not in that copy.
	NewerTurns int `json:"newerTurns"`
}

// About starts a finding about a conversation.
func About(kind string, c *Conversation) Finding {
	return Finding{
		Kind: kind, ID: jsonx.OrNull(c.ID), Path: c.Dir, Advice: Manual, Title: jsonx.OrNull(c.Title), Cwd: jsonx.OrNull(c.Header.Cwd),
		Bytes: c.Usage.Bytes, Files: c.Usage.Files, CreatedAt: jsonx.OrNull(c.Header.CreatedAt), IdleSince: jsonx.OrNull(c.IdleSince()),
		Archived: c.Archived, Pinned: c.Pinned,
	}
}

// Because completes a finding with one or more causes.
func (f Finding) Because(causes ...*wording.Reason) Finding {
	f.Why, f.Detail, f.Causes, f.Repairs = causes[0], causes[0].Error(), causes, []*wording.Reason{}
	return f
}
