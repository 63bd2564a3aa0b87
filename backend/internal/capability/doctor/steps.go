package doctor

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// takeOut plans moving all of the subject into an entry.
func (p *subject) takeOut(item *change.Item, d *Diagnosis) {
	manifest := &change.Pack{Kind: bin.Repair, ID: p.id, Title: d.Title, DeletedAt: p.Now.UnixMilli()}
	// A DSH that runs in spite of such a fault cannot list its conversations, and so cannot hold one.
	item.NeedsStopped = d.StopsDSH
	item.Set(manifest, change.Dispose(change.ToBin))
	item.Refuse(p.GuardStore())
	for _, c := range p.known {
		if manifest.Cwd = c.Header.Cwd; c.Running {
			item.Refuse(change.Busy(c))
		}
	}
	for _, folder := range p.folders() {
		dir := p.Relative(folder.Dir)
		manifest.Parts = append(manifest.Parts, bin.Part{Origin: dir, ID: p.id})
		item.Holds = append(item.Holds, change.Hold{ID: p.id, Dir: dir, Format: folder.Format()})
	}
	for _, stray := range p.strays {
		item.Refuse(p.GuardPath(stray))
		manifest.Parts = append(manifest.Parts, bin.Part{Origin: p.Relative(stray), ID: p.id})
	}
}

// bringIn plans the repaired folder.
func (c *fix) bringIn(ctx context.Context, item *change.Item, named bool) {
	if c.outside = fixOf(c.wants, named); c.outside.standAlone {
		c.home = homeOf(c.cwd, "")
	}
	place, pack := c.Home.SessionFolder(c.cwd, c.id), change.StepOf[*change.Pack](item)
	ours := slices.ContainsFunc(c.folders(), func(folder *catalog.Folder) bool { return folder.Dir == place })
	if !ours && catalog.MayHoldLog(place) && fsx.Exists(place) {
		item.Refuse(wording.New("restore-taken", "path", place))
	} else if !ours && fsx.Exists(place) {
		pack.Parts = append(pack.Parts, bin.Part{Origin: c.Relative(place), ID: c.id})
	}
	item.Refuse(c.GuardPath(place))
	pack.Cwd = c.cwd
	item.AddArrival(change.Arrival{
		ID: c.id, Place: c.Relative(place), Move: moves.Move{From: c.cwd, To: c.cwd}, Upgraded: c.Upgraded,
		Extract: func(dir string) error { return c.build(ctx, dir, pack.Parts, named) },
	})
	// A registry that has faults of its own is put right by its own repair.
	if workspace := c.Registry.ByPath(c.home); workspace != nil && c.GuardRegistry() == nil && len(c.Registry.Faults()) == 0 {
		isNew := !ours || len(pack.Parts) > 1 || c.outside.standAlone || c.known[0].OnlyCopy
		if listing := c.Registry.Listing(c.id); listing != workspace && (listing != nil || isNew) {
			item.Set(change.Edits{{Op: registry.Attach, ID: c.id, Place: workspace.Top()}})
		}
	}
}

func (c *fix) build(ctx context.Context, dir string, parts []bin.Part, tolerate bool) error {
	for generation, planned := range c.logs {
		// Taking a hold makes DSH close a crashed turn, so the log may have grown since the plan.
		// Only an older DSH reads an older generation.
		log := c.doctor.examine(ctx, planned.Path, c.Upgraded && generation == 0)
		if why := cmp.Or(log.Fatal, log.Unread); why != nil {
			return why
		}
		target := filepath.Join(dir, sessionlog.Name{Format: log.Format, Compressed: c.Compressed}.String())
		err := c.Home.Writer.WriteStream(target, func(out io.Writer) error { return log.Write(ctx, out, c.header(log), c.Compressed, tolerate) })
		if err == nil && generation == 0 && !c.outside.IsEmpty() {
			err = c.doWithout(ctx, target)
		}
		if err = cmp.Or(err, moves.KeepTime(c.Home.Writer, log.Path, target)); err != nil {
			return err
		}
	}
	// Snapshots and whatever else lies beside the logs stay with it, the winning copy's first.
	folders := []string{filepath.Dir(c.logs[0].Path)}
	for _, part := range parts {
		folders = append(folders, c.Home.Join(part.Origin))
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			_, isLog := sessionlog.ParseName(entry.Name())
			isLog = isLog || slices.ContainsFunc(c.weighed, func(r *logrepair.Report) bool { return r.Path == filepath.Join(folder, entry.Name()) })
			if target := filepath.Join(dir, entry.Name()); !isLog && !fsx.Exists(target) && filepath.Dir(folder) != c.Home.Sessions() {
				if err := c.Home.Writer.CopyTree(filepath.Join(folder, entry.Name()), target); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// doWithout frees a repaired log of what it lacks outside itself.
func (c *fix) doWithout(ctx context.Context, log string) error {
	return c.Home.Writer.WriteStream(log, func(out io.Writer) error {
		lines := sessionlog.NewWriter(out, c.Compressed)
		return cmp.Or(c.outside.Apply(ctx, log, lines.Line), lines.Flush())
	})
}
