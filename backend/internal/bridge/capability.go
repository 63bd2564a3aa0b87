package bridge

import "dsh-keeper/backend/internal/wording"

// Capability is something that the plugin found it can do in its DSH.
type Capability string

// The capabilities.
const (
	CanArchive   Capability = "archive"
	CanUnarchive Capability = "unarchive"
	CanPin       Capability = "pin"
	CanAttach    Capability = "attach"
	CanForget    Capability = "forget"
	// CanHold covers both releasing a resident conversation and holding it.
	CanHold  Capability = "hold"
	CanCache Capability = "cache"
	CanAlert Capability = "alert"
	CanOpen  Capability = "open"
	// CanStop covers rejecting an approval too.
	CanStop Capability = "stop"

	// CanKeepWorktree is for an archive that DSH does not act on.
	CanKeepWorktree Capability = "keep-worktree"

	CanRewind Capability = "rewind"
	CanPrompt Capability = "prompt"
	// CanUpload is for attachments that are not images.
	CanUpload Capability = "upload"
	CanCreate Capability = "create"
	CanFork   Capability = "fork"
	CanRename Capability = "rename"

	// CanWorkspace covers creating and removing one.
	CanWorkspace Capability = "workspace"
	// CanMove says that DSH can be made to follow a conversation to another folder.
	CanMove Capability = "move"
)

// Capabilities lists every Capability.
var Capabilities = []Capability{
	CanArchive, CanUnarchive, CanPin, CanAttach, CanForget, CanHold, CanCache, CanAlert, CanOpen, CanStop,
	CanRewind, CanPrompt, CanUpload, CanCreate, CanFork, CanRename, CanWorkspace, CanMove, CanKeepWorktree,
}

// Missing says what does not work in a DSH without this capability.
func (c Capability) Missing() *wording.Reason { return wording.New("bridge-cannot-" + string(c)) }
