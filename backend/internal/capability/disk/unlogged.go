package disk

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// startSlack is by how much the start of a process may be misjudged.
const startSlack = 5 * time.Second

// errWaits says that DSH may be about to log an attachment.
const errWaits wording.Kind = "attachment-waits"

// unlogged is what a connected DSH may name only in its memory.
type unlogged struct {
	// unsent are the digests of the uploads that wait in a message.
	unsent []string
	// wait is set while there may be others.
	wait *wording.Reason
}

// lastStoring stamps the folder through which DSH passes all that it stores. It leaves no other sign of reusing a file.
func lastStoring(home layout.Home) fsx.Stamp {
	return fsx.StampOf(filepath.Join(home.Attachments(), "tmp"))
}

// askDSH leaves a DSH that is not connected to the engine, which waits for it anyway.
func askDSH(ctx context.Context, current *change.State) unlogged {
	if current.Host.Bridge == nil {
		return unlogged{}
	}
	unsent, err := current.Host.Bridge.UnsentAttachments(ctx)
	answer, last := unlogged{unsent: unsent}, lastStoring(current.Home)
	switch {
	case last == (fsx.Stamp{}) || last.Time().Before(current.Host.Since().Add(-startSlack)):
	case err != nil:
		answer.wait = wording.New("attachment-waits-for-exit").Because(err)
	case current.Now.Sub(last.Time()) < graceTime || slices.ContainsFunc(current.Conversations, func(c *catalog.Conversation) bool { return c.Running }):
		// A tool's image is logged only when the tool ends.
		answer.wait = errWaits.New()
	}
	return answer
}
