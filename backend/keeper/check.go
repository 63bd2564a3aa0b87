package keeper

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/system/logbook"
)

// Finding is one thing that the check found.
type Finding struct {
	// Kind is ungrouped, ghost-cache, leftover, missing-folder or damaged.
	Kind string  `json:"kind"`
	ID   *string `json:"id"`
	Path string  `json:"path"`
	// Advice is attach, archive or delete, which a cleanup follows; repair; or manual.
	Advice   string `json:"advice"`
	StopsDSH bool   `json:"stopsDsh"`
	// Detail is Why, the cause, as an English sentence.
	Detail string  `json:"detail"`
	Why    *Reason `json:"why"`

	// Causes has Why and any further ones. Repairs says what a repair does, and Loses what then leaves DSH.
	Causes  []*Reason `json:"causes"`
	Repairs []*Reason `json:"repairs"`
	Loses   *Reason   `json:"loses"`
	// Note says that it may be no damage. It is repaired only when named.
	Note bool `json:"note"`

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

// FindingKinds lists the kinds of Finding.
func FindingKinds() []string { return slices.Clone(health.Kinds) }

// Check finds what is ungrouped, left over or damaged, from headers and the registry. It also gives what an earlier
// CheckDeep found in logs that have not changed since.
func (s *Service) Check(ctx context.Context) ([]Finding, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.doctor.ReadAll(ctx, current.View, awaitingMigration(current), nil); err != nil {
		return nil, err
	}
	findings, err := health.Check(ctx, current)
	return append(each(s.doctor.Diagnose(ctx, current), damageOf), each(findings, findingOf)...), err
}

// awaitingMigration gives the older logs that Keeper has written to. Its first release closed calls in words that
// DSH 0.2 refuses, and DSH 0.1 may have added turns since, so that a log's end does not show it.
func awaitingMigration(current *change.State) []*catalog.Conversation {
	path, err := logPath()
	if err != nil || !current.Upgraded {
		return nil
	}
	written := logbook.Done(path, rewind.Name, doctor.Repair)
	return slices.DeleteFunc(slices.Clone(current.Conversations), func(c *catalog.Conversation) bool {
		return c.Format() >= sessionlog.NewestFormat || !written[logbook.ID(c.ID)]
	})
}

// CheckDeep is Check after reading every log whole.
func (s *Service) CheckDeep(ctx context.Context, progress Progress) ([]Finding, error) {
	view, err := s.catalog.Fresh(ctx)
	if err == nil {
		err = s.doctor.ReadAll(ctx, view, view.Conversations, progress)
	}
	if err != nil {
		return nil, err
	}
	return s.Check(ctx)
}

// Checked says how far the findings reach.
type Checked struct {
	// Conversations have all had the quick check.
	Conversations int `json:"conversations"`
	// ReadWhole counts those whose logs were read to their ends, with their attachments, and have not changed since.
	ReadWhole int `json:"readWhole"`
}

// Checked looks at the home as it is now, so a log that has changed since the deep check no longer counts.
func (s *Service) Checked(ctx context.Context) (Checked, error) {
	view, err := s.catalog.View(ctx)
	if err != nil {
		return Checked{}, err
	}
	conversations, read := s.doctor.Coverage(view)
	return Checked{Conversations: conversations, ReadWhole: read}, nil
}

func findingOf(f health.Finding) Finding {
	return Finding{
		Kind: f.Kind, ID: orNull(f.ID), Path: f.Path, Advice: f.Advice, Detail: f.Why.Error(), Why: f.Why,
		Causes: []*Reason{f.Why}, Repairs: []*Reason{}, Title: orNull(f.Title), Cwd: orNull(f.Cwd), Bytes: f.Usage.Bytes, Files: f.Usage.Files,
		CreatedAt: orNull(f.CreatedAt), IdleSince: orNull(f.IdleSince), Archived: f.Archived, Pinned: f.Pinned,
	}
}

func damageOf(d *doctor.Diagnosis) Finding {
	about := health.Finding{Kind: health.Damaged, Advice: health.Manual}
	if d.Conversation != nil {
		about = health.About(health.Damaged, d.Conversation)
	}
	about.ID, about.Title, about.Path, about.Why = d.ID, d.Title, d.Path, d.Causes[0]
	if len(d.Repairs) > 0 && !d.Note {
		about.Advice = doctor.Repair
	}
	finding := findingOf(about)
	finding.StopsDSH, finding.Note, finding.Loses = d.StopsDSH, d.Note, d.Loses
	finding.Causes, finding.Repairs = d.Causes, append(finding.Repairs, d.Repairs...)
	return finding
}
