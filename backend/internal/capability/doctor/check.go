package doctor

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/logbook"
)

// Service checks one home.
type Service struct {
	*change.Engine
	Doctor Doctor
	// Clutter finds what is ungrouped or left over.
	Clutter      func(context.Context, *change.State) ([]catalog.Finding, error)
	RewindAction string
	// OfferCopies adds what the backups have to the findings.
	OfferCopies func(context.Context, *change.State, []catalog.Finding) []catalog.Finding
}

// Check finds what is ungrouped, left over or damaged, from headers and the registry. It also gives what an earlier
// CheckDeep found in logs that have not changed since.
func (s *Service) Check(ctx context.Context) ([]catalog.Finding, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	// Its folders and its running DSH are out of sight, so the findings would be false.
	if current.Host.ReadOnly {
		return nil, current.Host.Why
	}
	if err := s.Doctor.ReadAll(ctx, current.View, s.awaitingMigration(current), nil); err != nil {
		return nil, err
	}
	findings, err := s.Clutter(ctx, current)
	return append(s.OfferCopies(ctx, current, jsonx.List(s.Doctor.Diagnose(ctx, current), (*Diagnosis).finding)), findings...), err
}

// CheckWhole reads these conversations' logs whole, and gives all the damage that the check then finds.
// It carries a deep check's result from one process to another.
func (s *Service) CheckWhole(ctx context.Context, ids []string) ([]catalog.Finding, error) {
	view, err := s.Catalog.Fresh(ctx)
	if err != nil {
		return nil, err
	}
	present := slices.DeleteFunc(jsonx.List(ids, view.Find), func(c *catalog.Conversation) bool { return c == nil })
	if err := s.Doctor.ReadAll(ctx, view, present, nil); err != nil {
		return nil, err
	}
	findings, err := s.Check(ctx)
	return slices.DeleteFunc(findings, func(finding catalog.Finding) bool { return finding.Kind != catalog.Damaged }), err
}

// awaitingMigration gives the older logs that Keeper has written to. Its first release closed calls in words that
// DSH 0.2 refuses, and DSH 0.1 may have added turns since, so that a log's end does not show it.
func (s *Service) awaitingMigration(current *change.State) []*catalog.Conversation {
	if !current.Upgraded {
		return nil
	}
	written := logbook.Done(s.User.LogPath, s.RewindAction, Repair)
	return slices.DeleteFunc(slices.Clone(current.Conversations), func(c *catalog.Conversation) bool {
		return c.Format() >= sessionlog.NewestFormat || !written[logbook.ID(c.ID)]
	})
}

// CheckDeep is Check after reading every log whole.
func (s *Service) CheckDeep(ctx context.Context, progress change.Progress) ([]catalog.Finding, error) {
	view, err := s.Catalog.Fresh(ctx)
	if err == nil && !view.Host.ReadOnly {
		err = s.Doctor.ReadAll(ctx, view, view.Conversations, progress)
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
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return Checked{}, err
	}
	return s.CheckedIn(view), nil
}

// CheckedIn is Checked for the home as a view shows it. It reads nothing.
func (s *Service) CheckedIn(view *catalog.View) Checked {
	checked := Checked{Conversations: len(view.Conversations)}
	for _, c := range view.Conversations {
		if reading, current := s.Doctor.readings.peek(c.Log, c.Stamp); current && reading.whole {
			checked.ReadWhole++
		}
	}
	return checked
}

func (d *Diagnosis) finding() catalog.Finding {
	finding := catalog.Finding{Kind: catalog.Damaged, Advice: catalog.Manual}
	if d.Conversation != nil {
		finding = catalog.About(catalog.Damaged, d.Conversation)
	}
	if finding = finding.Because(d.Causes...); len(d.Repairs) > 0 && !d.Note {
		finding.Advice = Repair
	}
	finding.ID, finding.Title, finding.Path, finding.Line = jsonx.OrNull(d.ID), jsonx.OrNull(d.Title), d.Path, jsonx.OrNull(d.Line)
	finding.StopsDSH, finding.Note, finding.Loses, finding.Repairs = d.StopsDSH, d.Note, d.Loses, append(finding.Repairs, d.Repairs...)
	return finding
}
