package restore

import (
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

const errChangedSince wording.Kind = "undo-changed"

// undoRepair is the one restore that may bring a fault back. It does so only while the repaired version is unchanged,
// and keeps that in a new entry.
func (p planner) undoRepair(item *change.Item, entry *bin.Entry) {
	if slices.ContainsFunc(entry.Parts, bin.Part.IsPackage) {
		p.returnPackages(item, entry)
		return
	}
	p.planFiles(item, entry)
	if item.Why != nil {
		item.Skip(errChangedSince.New())
	}
	item.Set(change.TrimEntry(item.Entry))
	item.NeedsStopped, item.Entry = true, ""
	displaced := &change.Pack{Kind: bin.Repair, ID: entry.ID, Title: entry.Title, Cwd: entry.Cwd, DeletedAt: p.Now.UnixMilli(), Backup: entry.Backup}
	for _, placed := range entry.Placed {
		path := p.Home.Join(placed.Origin)
		if item.Refuse(p.GuardPath(path)) || bin.Fingerprint(path) != placed.Fingerprint {
			item.Refuse(errChangedSince.New())
		}
		displaced.Parts = append(displaced.Parts, bin.Part{Origin: placed.Origin, ID: entry.ID})
		item.Holds = append(item.Holds, change.Hold{ID: entry.ID, Dir: placed.Origin})
	}
	if len(entry.Placed) == 0 && p.Find(entry.ID) != nil {
		item.Refuse(ErrPresent.New("id", entry.ID))
	}
	for _, part := range entry.Parts {
		if !slices.ContainsFunc(entry.Placed, func(placed bin.Placed) bool { return placed.Origin == part.Origin }) {
			item.Refuse(p.guardFree(p.Home.Join(part.Origin)))
		}
		item.AddArrival(change.Arrival{
			ID: part.ID, Place: part.Origin, Verbatim: true, Extract: func(dir string) error { return p.Home.Writer.CopyTree(entry.Path(part), dir) },
		})
	}
	if len(displaced.Parts)+len(change.StepOf[change.FileChanges](item)) > 0 {
		item.Set(displaced, change.Dispose(change.ToBin))
	}
	if item.Status == change.Planned {
		item.Why, item.UndoesRepair = wording.New("undo-repair"), true
	}
	if entry.Backup != "" && item.Status == change.Planned {
		item.Why = wording.New("undo-restore")
	} else if entry.Backup != "" && item.Why.Is(errChangedSince) {
		item.Why = wording.New("undo-restore-changed")
	}
}

// returnPackages moves folders back, unless DSH has made its links in their places.
func (p planner) returnPackages(item *change.Item, entry *bin.Entry) {
	for _, part := range entry.Parts {
		path := p.Home.Join(part.Origin)
		if fsx.Exists(path) {
			item.Refuse(wording.New("undo-packages"))
		}
		item.Refuse(fsx.Confine(p.Home.Join(bin.PackagesFolder), path))
	}
	if item.Status == change.Planned {
		item.Set(&change.Unpack{Parts: slices.Clone(entry.Parts)})
		item.NeedsStopped, item.Why, item.UndoesRepair = true, wording.New("undo-repair"), true
	}
}
