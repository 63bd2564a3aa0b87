package restore

import (
	"path"
	"path/filepath"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// planAttachments passes over those that DSH has stored again. Adding the others disturbs no running DSH.
func (p planner) planAttachments(item *change.Item, entry *bin.Entry) {
	unpack := &change.Unpack{Parts: []bin.Part{}}
	for _, part := range entry.Parts {
		switch place := p.Home.Join(part.Origin); {
		case layout.AttachmentDigest(part.Origin) == "":
			item.Refuse(wording.New("entry-unsound", "name", part.Origin))
		case !fsx.Exists(place):
			item.Refuse(fsx.Confine(p.Home.Dir, place))
			unpack.Parts = append(unpack.Parts, part)
		case !fsx.SameContent(place, entry.Path(part)):
			item.Refuse(wording.New("restore-taken", "path", place))
		}
	}
	item.AnyState = true
	item.Set(unpack)
}

// aimGenerations sends them to the conversation's folder. An older DSH does not start with a log that lies elsewhere
// than its header says, so they cannot follow a move.
func (p planner) aimGenerations(entry *bin.Entry, unpack *change.Unpack) error {
	c := p.Find(entry.ID)
	if c == nil {
		return ErrNoConversation.New()
	}
	for i, part := range unpack.Parts {
		place := filepath.Join(c.Dir, path.Base(part.Origin))
		name, isLog := sessionlog.ParseName(filepath.Base(place))
		if !isLog || name.Compressed != c.Name.Compressed || name.Format >= c.Name.Format {
			return wording.New("generation-not-older", "path", c.Log)
		}
		file, err := fsx.Open(entry.Path(part))
		if err != nil {
			return err
		}
		header, fault := sessionlog.HeaderIn(place, file)
		_ = file.Close()
		switch {
		case fault != nil:
			return wording.New("restore-stops-dsh").Because(fault.Why)
		case header.ID != c.ID || header.Version != name.Format:
			return wording.New("entry-unsound", "name", part.Origin)
		case header.Cwd != c.Header.Cwd:
			return wording.New("generation-moved", "path", header.Cwd)
		}
		unpack.Parts[i].Origin = p.Relative(place)
	}
	return nil
}
