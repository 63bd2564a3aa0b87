package main

import (
	"context"

	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// OpenTranscript reads a conversation, or what it has gained, and gives its outline. Meanwhile the page hears the
// event "opening", with the id, the bytes read and the bytes in all.
func (a *App) OpenTranscript(id string) (keeper.Outline, error) {
	return window.Read(a.shell, id, func(_ context.Context, reading *keeper.Reading, _ string) (keeper.Outline, error) {
		return reading.Outline(), nil
	})
}

// CloseTranscript frees a conversation, and stops an OpenTranscript that is under way.
func (a *App) CloseTranscript(id string) error { return a.shell.CloseTranscript(id) }

// TranscriptPage gives some of a conversation's entries, with long texts clipped.
func (a *App) TranscriptPage(id string, first, count int) ([]keeper.Entry, error) {
	return window.Read(a.shell, id, func(ctx context.Context, reading *keeper.Reading, _ string) ([]keeper.Entry, error) {
		return reading.Page(ctx, first, count)
	})
}

// TranscriptEntry gives one entry with all of its texts.
func (a *App) TranscriptEntry(id string, index int) (keeper.Entry, error) {
	return window.Read(a.shell, id, func(ctx context.Context, reading *keeper.Reading, _ string) (keeper.Entry, error) {
		return reading.Whole(ctx, index)
	})
}

// TranscriptDiff gives what an entry's turn did to a file. It reads the log, never that file.
func (a *App) TranscriptDiff(id string, index int, path string) (string, error) {
	return window.Read(a.shell, id, func(ctx context.Context, reading *keeper.Reading, _ string) (string, error) {
		return reading.Diff(ctx, index, path)
	})
}

// AttachedImage gives an image that a message carries, as a data URL.
func (a *App) AttachedImage(id string) (string, error) { return a.shell.AttachedImage(id) }

// Markdown gives a conversation as text to copy.
func (a *App) Markdown(id string) (string, error) {
	return window.Read(a.shell, id, func(ctx context.Context, reading *keeper.Reading, language string) (string, error) {
		return reading.Markdown(ctx, language)
	})
}

// SaveMarkdown asks where to write a conversation, and gives the path, or "" when the user cancels.
func (a *App) SaveMarkdown(id string) (string, error) { return a.shell.SaveMarkdown(id) }

// Handover writes the brief for a fresh conversation, and creates nothing.
func (a *App) Handover(id string) (keeper.Handover, error) {
	return window.Read(a.shell, id, func(ctx context.Context, reading *keeper.Reading, language string) (keeper.Handover, error) {
		return reading.Handover(ctx, language)
	})
}

// SaveBrief is SaveMarkdown for a brief.
func (a *App) SaveBrief(id, brief string) (string, error) { return a.shell.SaveBrief(id, brief) }

// StartHandover creates the fresh conversation in DSH, and sends it this brief.
func (a *App) StartHandover(id, brief string) (keeper.HandoverItem, error) {
	return a.shell.StartHandover(id, brief)
}

// SetLocked locks a conversation against deleting and moving, or unlocks it.
func (a *App) SetLocked(id string, locked bool) error { return a.shell.SetLocked(id, locked) }
