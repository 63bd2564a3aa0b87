package keeper

// The actions of a Request.
const (
	ActionArchive        = "archive"
	ActionUnarchive      = "unarchive"
	ActionDelete         = "delete"
	ActionClean          = "clean"
	ActionCleanSnapshots = "clean-snapshots"
	ActionRestore        = "restore"
	ActionPurge          = "purge"
	// ActionSendOn passes entries of Keeper's bin to the system's.
	ActionSendOn = "send-on"
	ActionMove   = "move"
	// ActionRelink and ActionImport take all that they find unless given IDs.
	ActionRelink = "relink"
	ActionImport = "import"
	// ActionConnect installs the bridge, and ActionDisconnect removes it. Each has one item, with the id "bridge".
	ActionConnect    = "connect"
	ActionDisconnect = "disconnect"
)

// Request asks for a change.
type Request struct {
	Action string `json:"action"`
	// IDs name conversations; for clean, findings; for restore and purge, bin entries.
	IDs []string `json:"ids,omitempty"`
	// IdleMs admits only what is idle for longer. With no IDs it selects all of that.
	IdleMs int64 `json:"idleMs,omitempty"`
	// Archived admits only archived conversations to a delete. With no IDs it selects all of them.
	Archived bool `json:"archived,omitempty"`
	// To is where removed things go: recycle (the default), bin or permanent.
	To string `json:"to,omitempty"`
	// Kind limits a clean to one kind of finding.
	Kind string `json:"kind,omitempty"`
	// WithSnapshots makes an archive recycle the conversations' snapshots afterwards.
	WithSnapshots bool `json:"withSnapshots,omitempty"`
	// OfferUndo keeps those snapshots in Keeper's bin until Plan.UndoUntil or EndUndo.
	OfferUndo bool `json:"offerUndo,omitempty"`
	// Repin lists the IDs that an unarchive pins again.
	Repin []string `json:"repin,omitempty"`
	// RemoveWorktrees lets a running DSH remove the git worktree of what is archived by id, as the preview says.
	// Without it the worktree stays, and with OfferUndo the conversation is skipped so that the user can be asked.
	RemoveWorktrees bool `json:"removeWorktrees,omitempty"`
	// WithFiles takes the project files along that start ticked. Tick and Untick are the user's departures from that.
	WithFiles bool     `json:"withFiles,omitempty"`
	Tick      []string `json:"tick,omitempty"`
	Untick    []string `json:"untick,omitempty"`
	// Folder is where a move, relink or import leads.
	Folder string `json:"folder,omitempty"`
	// Source is the old folder of a relink, or the zip of an import. Folders maps the folders that it names to this machine's.
	Source  string            `json:"source,omitempty"`
	Folders map[string]string `json:"folders,omitempty"`
	Rewind  *Rewind           `json:"rewind,omitempty"`
}

// namesNothing tells an empty selection from none, which would select by the threshold alone.
func (r Request) namesNothing() bool {
	return r.IDs != nil && len(r.IDs) == 0 && r.Action != ActionRelink && r.Action != ActionImport
}

func (r Request) isAboutBridge() bool {
	return r.Action == ActionConnect || r.Action == ActionDisconnect
}
