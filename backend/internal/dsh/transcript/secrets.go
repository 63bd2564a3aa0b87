package transcript

import (
	"context"

	"dsh-keeper/backend/internal/dsh/secrets"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// knownSecrets are those of the logs, as far as each was read for them.
type knownSecrets struct {
	secrets.Known
	read map[string]sessionlog.Cursor
	// labels are the texts that belong to the conversation and lie in no log.
	labels []string
}

func (k *knownSecrets) catchUp(ctx context.Context, log string) (err error) {
	if k.read == nil {
		k.read = map[string]sessionlog.Cursor{}
	}
	if !k.read[log].Fits(log) {
		delete(k.read, log)
	}
	k.read[log], err = k.LearnLog(ctx, log, k.read[log])
	return err
}

// SetLabels tells Masker of the conversation's title, tags and note.
func (t *Transcript) SetLabels(texts []string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.known.labels = texts
}

// Masker knows the secrets of the whole log, of its subagents' logs and of its labels. A reply may repeat bare what only a
// tool's output or the note shows to be one.
func (t *Transcript) Masker(ctx context.Context) (*secrets.Masker, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := t.known.catchUp(ctx, t.main.path); err != nil {
		return nil, err
	}
	for _, subagent := range t.subagents {
		// A subagent's unreadable log is reported on that subagent's own row.
		_ = t.known.catchUp(ctx, subagent.Log)
	}
	for _, text := range t.known.labels {
		t.known.Learn(text)
	}
	return t.known.Masker(), ctx.Err()
}

// mask masks the texts that Markdown shows, but for a long message, which is masked as it is written.
func (e *Entry) mask(masker *secrets.Masker) {
	if len(e.Text) <= longMessageBytes || e.Kind == KindEnd {
		// What the writer drops could otherwise split a secret.
		e.Text = masker.Mask(Printable(e.Text))
	}
	e.Name, e.Summary = masker.Mask(e.Name), masker.MaskCut(Printable(e.Summary))
	for i := range e.Attachments {
		e.Attachments[i].Name = masker.Mask(e.Attachments[i].Name)
	}
	for i := range e.Files {
		e.Files[i].Path = masker.Mask(e.Files[i].Path)
	}
}
