package rewind

import (
	"context"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// planResend leaves the message out of the journal: after a crash, nobody expects the model to start working.
func planResend(ctx context.Context, current *change.State, resend *Resend, item *change.Item) error {
	if resend == nil {
		return nil
	}
	prompt := bridge.Prompt{Text: resend.Text, Attachments: resend.Attachments}
	client := current.Host.Bridge
	switch err := prompt.CheckLimits(); {
	case err != nil:
		return err
	case client == nil:
		return wording.New("rewind-not-connected")
	case !client.Can[bridge.CanPrompt]:
		return bridge.CanPrompt.Missing()
	case item.Conversation.Archived:
		return wording.New("bridge-prompt-archived")
	}
	// Asking makes DSH load the conversation, which a preview must not do.
	item.Precondition = func() error { return client.CheckPrompt(ctx, item.ID, prompt) }
	item.Afterwards = func() error {
		err := client.Prompt(context.WithoutCancel(ctx), item.ID, prompt)
		if err == nil {
			return nil
		}
		failAfterFiles(item)
		return wording.New("rewind-not-sent").Because(err)
	}
	return nil
}

// failAfterFiles fails an item whose files have changed already, and says whether it had any.
func failAfterFiles(item *change.Item) (hadFiles bool) {
	item.Status = change.Failed
	for _, file := range item.Files {
		if file.Status == change.Planned {
			file.Status, hadFiles = change.Done, true
		}
	}
	return hadFiles
}

// RefuseAttachments gives for each attachment why the connected DSH would not take it with those before it, or nil.
// Asking about an image makes DSH load the conversation.
func RefuseAttachments(ctx context.Context, engine *change.Engine, id string, attachments []bridge.Attachment) ([]*wording.Reason, error) {
	current, err := engine.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	if current.Host.Bridge == nil {
		return nil, wording.New("rewind-not-connected")
	}
	return current.Host.Bridge.RefuseAttachments(ctx, id, attachments)
}
