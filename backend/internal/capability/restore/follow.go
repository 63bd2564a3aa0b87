package restore

import (
	"cmp"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// successorOf gives the place that a folder was relinked to since an entry was made, or "".
func (p planner) successorOf(folder string, entry *bin.Entry) string {
	now := p.relinks.Locate(folder, entry.DeletedAt)
	if now == folder || p.Registry.ByPath(folder) != nil || !fsx.Exists(now) {
		return ""
	}
	return now
}

// follow has a conversation take part in the moves that it missed. Its folders then come back as copies with another
// cwd, and unpack gets their places. It gives that cwd, or "".
func (p planner) follow(item *change.Item, entry *bin.Entry, unpack *change.Unpack) string {
	if item.Status != change.Planned || len(entry.Parts) == 0 {
		return ""
	}
	headers := make([]sessionlog.Header, len(entry.Parts))
	for i, part := range entry.Parts {
		headers[i] = catalog.Inspect(p.Home, entry.Path(part), p.Home.Join(part.Origin)).Header
		p.moved[part.ID], _ = moves.Read(entry.Path(part))
	}
	missed, why := p.missedBy(headers[0], entry)
	if why == nil {
		return ""
	}
	records, obstacle := entry.Records()
	for _, part := range entry.Parts {
		obstacle = cmp.Or(obstacle, moves.CheckCopy(entry.Path(part), part.ID))
	}
	if obstacle != nil {
		item.Why = wording.New("restore-not-followed", "path", missed.To).Because(obstacle)
		return ""
	}
	for i, part := range entry.Parts {
		move := missed
		move.From, move.To = headers[i].Cwd, missed.Follow(headers[i].Cwd)
		// A subagent may have worked elsewhere in the folder that was relinked.
		if now := p.successorOf(move.From, entry); move.To == move.From && now != "" {
			move.To, move.Whole = now, true
		}
		p.moved[part.ID] = append(p.moved[part.ID], move)
		unpack.Parts[i].Origin = p.Relative(p.Home.SessionFolder(move.To, part.ID))
		item.AddArrival(change.Arrival{ID: part.ID, Place: unpack.Parts[i].Origin, Move: move, Source: entry.Path(part)})
	}
	item.Set(change.AddCache(records), change.TrimEntry(item.Entry))
	item.Entry, item.Why = "", why
	return missed.To
}

// missedBy sums up in one Move where a subagent's parent has gone since the delete, or else its folder.
// It gives no reason if there is nothing to follow.
func (p planner) missedBy(header sessionlog.Header, entry *bin.Entry) (moves.Move, *wording.Reason) {
	missed := moves.Move{At: p.Now.UnixMilli(), From: header.Cwd, To: header.Cwd, Whole: true}
	for _, move := range p.movesOfParent(header) {
		if relative, inside := moves.Below(move.From, missed.To); inside && move.At >= entry.DeletedAt {
			missed.To, missed.Whole = move.Follow(missed.To), missed.Whole && move.Whole
			if relative == "" {
				missed.Files = slices.Concat(missed.Files, move.Files)
			}
		}
	}
	if missed.To != missed.From {
		return missed, wording.New("restore-follows-parent", "path", missed.To)
	}
	var workspace string
	if len(entry.Members) > 0 && entry.Members[0].Place != nil {
		workspace = entry.Members[0].Place.Path
	}
	if missed.To = p.successorOf(cmp.Or(workspace, entry.Cwd), entry); missed.To == "" || missed.From == "" {
		return missed, nil
	}
	missed.Whole = true
	return missed, wording.New("restore-follows", "path", missed.To)
}

func (p planner) movesOfParent(header sessionlog.Header) moves.History {
	if header.Origin != sessionlog.OriginSubagent {
		return nil
	}
	if parent := p.Find(header.Parent); parent != nil {
		history, _ := moves.Read(parent.Dir)
		return history
	}
	return p.moved[header.Parent]
}
