package window

import (
	"context"

	"dsh-keeper/backend/keeper"
)

// Viewer reads one conversation, saves it as Markdown and hands it over to a new one.
type Viewer struct{ shell *Shell }

// Open reads a conversation, or the part that is new, and gives its outline.
func (v *Viewer) Open(id string) (keeper.Outline, error) {
	return withTranscript(v.shell, id, func(_ context.Context, reading *keeper.Reading, _ string) (keeper.Outline, error) {
		return reading.Outline(), nil
	})
}

// Close frees a conversation that was read, and stops an Open that is under way.
func (v *Viewer) Close(id string) error {
	_, err := withHome(v.shell, func(h *home) (struct{}, error) {
		h.service.EndReading(id)
		return struct{}{}, nil
	})
	return err
}

// Page gives some of a conversation's entries, with long texts clipped.
func (v *Viewer) Page(id string, first, count int) ([]keeper.Entry, error) {
	return withTranscript(v.shell, id, func(ctx context.Context, reading *keeper.Reading, _ string) ([]keeper.Entry, error) {
		return reading.Page(ctx, first, count)
	})
}

// Entry gives one entry with all of its texts.
func (v *Viewer) Entry(id string, index int) (keeper.Entry, error) {
	return withTranscript(v.shell, id, func(ctx context.Context, reading *keeper.Reading, _ string) (keeper.Entry, error) {
		return reading.Whole(ctx, index)
	})
}

// Diff gives what an entry's turn did to a file. It reads the log, never that file.
func (v *Viewer) Diff(id string, index int, path string) (string, error) {
	return withTranscript(v.shell, id, func(ctx context.Context, reading *keeper.Reading, _ string) (string, error) {
		return reading.Diff(ctx, index, path)
	})
}

// AttachedImage gives an image that a message carries, as a data URL.
func (v *Viewer) AttachedImage(id string) (string, error) {
	return withHome(v.shell, func(h *home) (string, error) { return h.service.AttachedImage(id) })
}

// Markdown gives a conversation as text to copy.
func (v *Viewer) Markdown(id string) (string, error) {
	return withTranscript(v.shell, id, func(ctx context.Context, reading *keeper.Reading, language string) (string, error) {
		return reading.Markdown(ctx, language)
	})
}

// SaveMarkdown asks where to write a conversation, and gives the path, or "" when the user cancels.
func (v *Viewer) SaveMarkdown(id string) (string, error) {
	path, err := v.shell.pickMarkdownFile(id, "conversation")
	if err != nil || path == "" {
		return "", err
	}
	return withTranscript(v.shell, id, func(ctx context.Context, reading *keeper.Reading, language string) (string, error) {
		return path, reading.SaveMarkdown(ctx, path, language)
	})
}

// Handover writes the brief for a fresh conversation, and creates nothing.
func (v *Viewer) Handover(id string) (keeper.Handover, error) {
	return withTranscript(v.shell, id, func(ctx context.Context, reading *keeper.Reading, language string) (keeper.Handover, error) {
		return reading.Handover(ctx, language)
	})
}

// SaveBrief is SaveMarkdown for a conversation's brief.
func (v *Viewer) SaveBrief(id, brief string) (string, error) {
	path, err := v.shell.pickMarkdownFile(id, "handover")
	if err != nil || path == "" {
		return "", err
	}
	return path, keeper.SaveBrief(path, brief)
}

// StartHandover starts a fresh conversation with this brief, and raises DSH on it. Closing the home does not cut it short.
func (v *Viewer) StartHandover(id, brief string) (keeper.HandoverItem, error) {
	return withTranscript(v.shell, id, func(ctx context.Context, reading *keeper.Reading, language string) (keeper.HandoverItem, error) {
		request := keeper.HandoverRequest{Language: language, Brief: &brief, Confirmed: true}
		item, url := reading.StartHandover(context.WithoutCancel(ctx), request)
		if url != "" {
			v.shell.screen.OpenURL(url)
		}
		return item, nil
	})
}

// withTranscript calls work on a conversation, with the window's language. The "opening" event tells how much of it is read.
func withTranscript[T any](s *Shell, id string, work func(ctx context.Context, reading *keeper.Reading, language string) (T, error)) (T, error) {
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

// pickMarkdownFile does not hold the home while the dialog waits, or quitting would wait too.
func (s *Shell) pickMarkdownFile(id, word string) (string, error) {
	name, err := withTranscript(s, id, func(_ context.Context, reading *keeper.Reading, _ string) (string, error) {
		return reading.FileName(word), nil
	})
	if err != nil {
		return "", err
	}
	return s.pickSaveFile("viewer-save", name, "md")
}
