package window

import (
	"context"

	"dsh-keeper/backend/internal/capability/handover"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/tray"
)

// Viewer reads one conversation, saves it as Markdown and hands it over to a new one.
type Viewer struct{ shell *Shell }

// Open reads a conversation, or the part that is new, and gives its outline.
func (v *Viewer) Open(id string) (transcript.Outline, error) {
	return withTranscript(v.shell, id, func(_ *home, reading *viewer.Reading) (transcript.Outline, error) {
		return reading.Outline(), nil
	})
}

// Close frees a conversation that was read, and stops an Open that is under way.
func (v *Viewer) Close(id string) error {
	_, err := withHome(v.shell, func(h *home) (struct{}, error) {
		h.service.Viewer.EndReading(id)
		return struct{}{}, nil
	})
	return err
}

// Page gives some of a conversation's entries, with long texts clipped.
func (v *Viewer) Page(id string, first, count int) ([]transcript.Entry, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) ([]transcript.Entry, error) {
		return reading.Page(h.ctx, first, count)
	})
}

// Entry gives one entry with all of its texts.
func (v *Viewer) Entry(id string, index int) (transcript.Entry, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (transcript.Entry, error) {
		return reading.Whole(h.ctx, index)
	})
}

// Find gives the places in a conversation that hold some words. A long one takes several calls.
func (v *Viewer) Find(id string, query viewer.Query) (viewer.Found, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (viewer.Found, error) {
		return reading.Find(h.ctx, query)
	})
}

// Prompt gives the entry of the user's message that has this id, with all of its text.
func (v *Viewer) Prompt(id, message string) (transcript.Entry, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (transcript.Entry, error) {
		return reading.Whole(h.ctx, reading.IndexOfPrompt(message))
	})
}

// Diff gives what an entry's turn did to a file. It reads the log, never that file.
func (v *Viewer) Diff(id string, index int, path string) (string, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (string, error) {
		return reading.Diff(h.ctx, index, path)
	})
}

// AttachedImage gives an image that a message carries, as a data URL.
func (v *Viewer) AttachedImage(id string) (string, error) {
	return withHome(v.shell, func(h *home) (string, error) { return transcript.Image(h.service.Layout(), id) })
}

// Copied is Markdown for the clipboard, and how many secrets are masked in it.
type Copied struct {
	Text   string `json:"text"`
	Masked int    `json:"masked"`
}

// Markdown gives a conversation as text to copy.
func (v *Viewer) Markdown(id string, unmasked bool) (Copied, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (Copied, error) {
		text, masked, err := reading.Markdown(h.ctx, viewer.Style{Language: v.shell.language(), Unmasked: unmasked})
		return Copied{text, masked}, err
	})
}

// Saved is where Markdown went, or "" when the user cancelled, and how many secrets are masked in it.
type Saved struct {
	Path   string `json:"path"`
	Masked int    `json:"masked"`
}

// SaveMarkdown asks where to write a conversation.
func (v *Viewer) SaveMarkdown(id string, unmasked bool) (Saved, error) {
	path, err := v.shell.pickMarkdownFile(id, "conversation")
	if err != nil || path == "" {
		return Saved{}, err
	}
	defer v.shell.stay()()
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (Saved, error) {
		masked, err := reading.SaveMarkdown(h.ctx, h.service.Layout().Writer, path, viewer.Style{Language: v.shell.language(), Unmasked: unmasked})
		return Saved{path, masked}, err
	})
}

// Handover writes the brief for a fresh conversation, and creates nothing.
func (v *Viewer) Handover(id string) (handover.Brief, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (handover.Brief, error) {
		return h.service.Handover.Brief(h.ctx, reading.Transcript, reading.Conversation, v.shell.language())
	})
}

// SecretsInBrief counts those of a brief as the user has edited it.
func (v *Viewer) SecretsInBrief(id, brief string) (int, error) {
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (int, error) {
		return handover.CountSecrets(h.ctx, reading.Transcript, brief)
	})
}

// SaveBrief asks where to write a conversation's brief, and gives the path, or "" when the user cancels.
func (v *Viewer) SaveBrief(id, brief string) (string, error) {
	path, err := v.shell.pickMarkdownFile(id, "handover")
	if err != nil || path == "" {
		return "", err
	}
	return withHome(v.shell, func(h *home) (string, error) { return path, handover.SaveBrief(h.service.Layout().Writer, path, brief) })
}

// StartHandover starts a fresh conversation with this brief, and raises DSH on it. Closing the home does not cut it short.
func (v *Viewer) StartHandover(id, brief string) (handover.Item, error) {
	defer v.shell.stay()()
	v.shell.passForeground()
	return withTranscript(v.shell, id, func(h *home, reading *viewer.Reading) (handover.Item, error) {
		request := handover.Request{Language: v.shell.language(), Brief: &brief, Confirmed: true}
		item, url := h.service.Handover.Start(context.WithoutCancel(h.ctx), reading.Transcript, reading.Conversation, request)
		if url != "" {
			// The conversation has begun, and the page shows it in any case.
			_ = v.shell.screen.OpenURL(url)
		}
		return item, nil
	})
}

// withTranscript calls work on a conversation. The "opening" event tells how much of it is read.
func withTranscript[T any](s *Shell, id string, work func(h *home, reading *viewer.Reading) (T, error)) (T, error) {
	return withHome(s, func(h *home) (nothing T, _ error) {
		reading, err := h.service.Viewer.Read(h.ctx, id, tray.Throttled(func(done, total int) {
			if done < total {
				s.screen.Emit("opening", id, done, total)
			}
		}))
		if err != nil {
			return nothing, err
		}
		return work(h, reading)
	})
}

// pickMarkdownFile does not hold the home while the dialog waits, or quitting would wait too.
func (s *Shell) pickMarkdownFile(id, word string) (string, error) {
	name, err := withTranscript(s, id, func(h *home, reading *viewer.Reading) (string, error) {
		return reading.FileName(h.ctx, word)
	})
	if err != nil {
		return "", err
	}
	return s.pickSaveFile("viewer-save", name, "md")
}
