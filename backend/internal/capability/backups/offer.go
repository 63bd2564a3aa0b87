package backups

import (
	"context"
	"fmt"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/state"
)

type offer struct {
	// about sums up the log and the backups that it was made from.
	about string
	copy  *catalog.SoundCopy
}

// OfferCopies gives each finding about a log that no repair can mend without loss its last sound copy.
func (s *Service) OfferCopies(ctx context.Context, current *change.State, findings []catalog.Finding) []catalog.Finding {
	for i, finding := range findings {
		if finding.ID == nil || finding.Note || len(finding.Repairs) > 0 && finding.Loses == nil {
			continue
		}
		if c := current.Find(*finding.ID); c != nil && c.Log != "" && !c.TooNew() {
			findings[i].SoundCopy = s.soundCopy(ctx, current, c)
		}
	}
	return findings
}

func (s *Service) soundCopy(ctx context.Context, current *change.State, c *catalog.Conversation) *catalog.SoundCopy {
	known, _ := state.ReadBackups(current.Home)
	var sets []backup.Set
	for folder := range known.Sets {
		sets = append(sets, backup.Set(folder))
	}
	records, _ := backup.RecordsOf(sets)
	if len(records) == 0 {
		return nil
	}
	about := fmt.Sprint(c.Log, c.Stamp, len(records), records[0].ID)
	if last, found := s.offers.Load(c.ID); found && last.(offer).about == about {
		return last.(offer).copy
	}
	found := lastSound(ctx, current, c, records)
	if ctx.Err() == nil {
		s.offers.Store(c.ID, offer{about, found})
	}
	return found
}

// lastSound reads each copy that it weighs, so that it never offers one which is damaged itself.
func lastSound(ctx context.Context, current *change.State, c *catalog.Conversation, records []*backup.Record) *catalog.SoundCopy {
	now, err := backup.ReadLog(ctx, c.Log, current.Upgraded)
	if err != nil || now.Fault == nil && c.Header.ID != "" {
		return nil
	}
	tried := map[string]bool{}
	for _, record := range records {
		b, err := record.Open()
		if err != nil {
			continue
		}
		kept, found := b.Conversation[c.ID]
		file := b.File[kept.Log]
		if key := string(b.Set) + file.Since + file.SHA256; found && !kept.Damaged && !tried[key] {
			tried[key] = true
			if log, err := b.ReadLog(ctx, kept, current.Upgraded, nil); err == nil && log.IsSound() {
				return &catalog.SoundCopy{Backup: b.ID, At: b.At, From: string(b.Set), NewerTurns: log.Lacks(now)}
			}
		}
	}
	return nil
}
