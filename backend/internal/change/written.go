package change

import (
	"cmp"

	"dsh-keeper/backend/internal/wording"
)

// Written is a file in a conversation's workspace that its own tools or commands wrote, and that is still there.
type Written struct {
	// SHA256 is what Look sees of a link or folder.
	Path, SHA256 string
	Source       string
	// Created says that the conversation made it, and Untouched that nobody has changed it since.
	Created, Untouched bool
	// Command names a command that may have touched it.
	Command *wording.Reason
	// Doubt is said of a file that starts ticked all the same.
	Doubt *wording.Reason
}

// Offer gives the file's line in a delete or move. A file that the conversation merely edited is the user's.
func (w Written) Offer(ticks Ticks) *File {
	file := &File{Path: w.Path, Status: Skipped, Offered: true, Seen: w.SHA256, Source: w.Source, asLogged: w.Created && w.Untouched}
	switch {
	case w.Command != nil:
		file.Why = w.Command
	case !w.Created:
		file.Why = wording.New("written-edited")
	case !w.Untouched:
		file.Why = wording.New("written-changed")
	}
	if ticks.Takes(w.Path, file.Why == nil) {
		file.Status, file.Why = Planned, cmp.Or(file.Why, w.Doubt)
	} else if file.Why == nil {
		file.Why = wording.New("written-unticked")
	}
	return file
}

// Withhold takes a file out of the user's choice.
func (f *File) Withhold(why error) {
	f.Status, f.Offered, f.Why = Skipped, false, wording.Of(why)
}
