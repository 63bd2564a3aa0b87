package window

import (
	"context"

	"dsh-keeper/backend/keeper"
)

// Read calls work on a conversation, with the window's language. The "opening" event tells how much of it is read.
func Read[T any](s *Shell, id string, work func(ctx context.Context, reading *keeper.Reading, language string) (T, error)) (T, error) {
	return withHome(s, func(h *home) (nothing T, _ error) {
		reading, err := h.service.Read(h.ctx, id, throttled(func(done, total int) {
			if done < total {
				s.screen.Emit("opening", id, done, total)
			}
		}))
		if err != nil {
			return nothing, err
		}
		return work(h.ctx, reading, s.language())
	})
}

// CloseTranscript frees a conversation that was read.
func (s *Shell) CloseTranscript(id string) error {
	_, err := withHome(s, func(h *home) (struct{}, error) {
		h.service.EndReading(id)
		return struct{}{}, nil
	})
	return err
}

// AttachedImage gives an image that a message carries, as a data URL.
func (s *Shell) AttachedImage(id string) (string, error) {
	return withHome(s, func(h *home) (string, error) { return h.service.AttachedImage(id) })
}

// SaveMarkdown asks where to write a conversation, and gives the path, or "" when the user cancels.
func (s *Shell) SaveMarkdown(id string) (string, error) {
	path, err := s.pickMarkdownFile(id, "conversation")
	if err != nil || path == "" {
		return "", err
	}
	return Read(s, id, func(ctx context.Context, reading *keeper.Reading, language string) (string, error) {
		return path, reading.SaveMarkdown(ctx, path, language)
	})
}

// SaveBrief is SaveMarkdown for a conversation's brief.
func (s *Shell) SaveBrief(id, brief string) (string, error) {
	path, err := s.pickMarkdownFile(id, "handover")
	if err != nil || path == "" {
		return "", err
	}
	return path, keeper.SaveBrief(path, brief)
}

// pickMarkdownFile does not hold the home while the dialog waits, or quitting would wait too.
func (s *Shell) pickMarkdownFile(id, word string) (string, error) {
	name, err := Read(s, id, func(_ context.Context, reading *keeper.Reading, _ string) (string, error) {
		return reading.FileName(word), nil
	})
	if err != nil {
		return "", err
	}
	return s.pickSaveFile("viewer-save", name, "md")
}

// StartHandover starts a fresh conversation with this brief, and raises DSH on it. Closing the home does not cut it short.
func (s *Shell) StartHandover(id, brief string) (keeper.HandoverItem, error) {
	return Read(s, id, func(ctx context.Context, reading *keeper.Reading, language string) (keeper.HandoverItem, error) {
		request := keeper.HandoverRequest{Language: language, Brief: &brief, Confirmed: true}
		item, url := reading.StartHandover(context.WithoutCancel(ctx), request)
		if url != "" {
			s.screen.OpenURL(url)
		}
		return item, nil
	})
}

// SetLocked locks a conversation or unlocks it.
func (s *Shell) SetLocked(id string, locked bool) error {
	return Do(s, func(service *keeper.Service, ctx context.Context) error {
		return firstFailure(service.SetLocked(ctx, []string{id}, locked))
	})
}
