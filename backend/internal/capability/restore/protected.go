package restore

import (
	"context"

	"dsh-keeper/backend/internal/wording"
)

// Protected names the entries of Keeper's bin that can be neither destroyed nor sent on, each with the reason.
// Unlike List, it needs the conversations.
func (s *Service) Protected(ctx context.Context) (map[string]*wording.Reason, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := current.Bin()
	reasons := map[string]*wording.Reason{}
	for _, entry := range entries {
		if refusal := current.GuardEntry(entry); refusal != nil {
			reasons[entry.Entry] = wording.Of(refusal)
		}
	}
	return reasons, err
}
