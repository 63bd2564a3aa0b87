package bin

import (
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

// DropStoredAgain removes the attachments that a restore has left in the entry because the home has them again.
func (e *Entry) DropStoredAgain(home layout.Home) error {
	for _, part := range e.Parts {
		isAttachment := layout.AttachmentDigest(part.Origin) != "" && fsx.Confine(e.Dir, e.Path(part)) == nil
		if isAttachment && fsx.SameContent(e.Path(part), home.Join(part.Origin)) {
			if err := home.Writer.Remove(e.Path(part)); err != nil {
				return err
			}
		}
	}
	return nil
}

// CopyOfAttachment finds a sound file with this SHA-256 among the entry's parts, or gives "".
func (e *Entry) CopyOfAttachment(digest string) string {
	for _, part := range e.Parts {
		if layout.AttachmentDigest(part.Origin) == digest && fsx.Confine(e.Dir, e.Path(part)) == nil {
			if sum, _ := fsx.Hash(e.Path(part)); sum == digest {
				return e.Path(part)
			}
		}
	}
	return ""
}
