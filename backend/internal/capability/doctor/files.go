package doctor

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// aboutFile starts the diagnosis of a file that a repair gives this text, or takes away if that is nil.
func aboutFile(current *change.State, path string, text []byte) *Diagnosis {
	d := &Diagnosis{ID: current.Relative(path), Title: filepath.Base(path), Path: path, StopsDSH: true}
	d.plan = func(item *change.Item, _ bool) {
		target, err := fsx.RealPath(path)
		seen, hashErr := fsx.Hash(target)
		item.Refuse(err, hashErr)
		step := change.FileStep{Path: target, Root: filepath.Dir(target), Expect: seen}
		if text != nil {
			step.Content = func() ([]byte, error) { return text, nil }
		}
		planFile(current, item, d, step)
		// A running DSH would write over it.
		item.NeedsStopped = true
	}
	return d
}

func planFile(current *change.State, item *change.Item, d *Diagnosis, step change.FileStep) {
	item.Files = []*change.File{{Path: d.Path, Status: change.Planned, Seen: step.Expect}}
	pack := &change.Pack{Kind: bin.Repair, ID: d.ID, Title: d.Title, DeletedAt: current.Now.UnixMilli()}
	item.Set(pack, change.FileChanges{step}, change.Dispose(change.ToBin))
}

// configuration judges all else that DSH reads as it starts.
func (d *Doctor) configuration(current *change.State) []*Diagnosis {
	setup := boot.Setup{Home: current.Home, Upgraded: current.Upgraded, Cache: &d.Configuration}
	return jsonx.List(setup.Check(), func(found *boot.Finding) *Diagnosis {
		diagnosis := &Diagnosis{
			ID: current.Relative(found.Path), Title: current.Relative(found.Path), Path: found.Path, Line: found.Line,
			StopsDSH: found.Stops, Note: !found.Stops, Causes: found.Causes, Repairs: found.Repairs,
		}
		for _, loss := range found.Loses {
			diagnosis.lose(loss)
		}
		if len(found.Repairs) > 0 {
			diagnosis.plan = func(item *change.Item, _ bool) { planFinding(current, item, found) }
		}
		return diagnosis
	})
}

func planFinding(current *change.State, item *change.Item, found *boot.Finding) {
	if found.Edit != nil {
		current.PlanEdits(item, *found.Edit)
	} else {
		current.PlanEdits(item)
	}
	pack := change.StepOf[*change.Pack](item)
	for _, folder := range found.Folders {
		pack.Parts = append(pack.Parts, bin.Part{Origin: current.Relative(folder)})
	}
	// A running DSH would write its stores again from memory, and may load a package at any time.
	if found.Folders != nil || filepath.Dir(found.Path) == current.Home.Storages() {
		item.AnyState, item.NeedsStopped = false, true
	}
}

func registryFile(current *change.State, subjects []*subject) []*Diagnosis {
	path, causes := current.Home.Registry(), current.Registry.Faults()
	if why := wording.Of(current.RegistryErr); why != nil && !errors.Is(why, fsx.ErrTooNew) && !errors.Is(why, fsx.ErrTooDeep) {
		causes = []*wording.Reason{why}
	}
	if len(causes) == 0 {
		return nil
	}
	repaired, err := registry.Repair(path, membersOf(current, subjects))
	d := aboutFile(current, path, repaired.Text)
	if d.Causes = causes; err != nil {
		d.StopsDSH, d.plan = !fsx.IsUnreadable(err), nil
		return []*Diagnosis{d}
	}
	d.Repairs = []*wording.Reason{wording.New("registry-repair")}
	if repaired.Regrouped {
		d.Repairs, d.Loses = append(d.Repairs, wording.New("registry-regroup-repair")), wording.New("registry-loses-titles")
	}
	if repaired.LostMarks {
		d.Loses = wording.New("registry-loses-marks")
	}
	return []*Diagnosis{d}
}

// membersOf gives the conversations as they are once all is repaired, the latest first.
func membersOf(current *change.State, subjects []*subject) (members []registry.Member) {
	for _, c := range current.Conversations {
		if c.Header.ID != "" && !c.IsSubagent() && !slices.ContainsFunc(subjects, func(p *subject) bool { return p.id == c.ID }) {
			members = append(members, registry.Member{ID: c.ID, Path: cmp.Or(c.RealCwd, c.Header.Cwd)})
		}
	}
	for _, subject := range subjects {
		if subject.home != "" {
			members = append(members, registry.Member{ID: subject.id, Path: subject.home})
		}
	}
	return members
}

func cacheFile(current *change.State) []*Diagnosis {
	// A DSH that has moved on to the cache folder no longer opens the single file.
	if !errors.Is(current.CacheErr, projcache.ErrBroken) || fsx.Exists(current.Home.CacheFolder()) {
		return nil
	}
	diagnosis := aboutFile(current, current.Home.CacheFile(), nil)
	diagnosis.add(logrepair.NewFault("cache-stops-dsh", "path", diagnosis.Path))
	diagnosis.Loses = wording.New("cache-loses")
	return []*Diagnosis{diagnosis}
}
