package change

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

const stagePrefix = ".stage-"

// Arrival is a conversation's folder that is built outside sessions/, and then enters it by one rename.
type Arrival struct {
	ID    string `json:"id"`
	Place string `json:"place"`
	// From is the folder that it replaces, and of which it is a copy but for the Move.
	From string     `json:"from,omitempty"`
	Move moves.Move `json:"move"`
	// Source is the folder that it is a copy of, when that is not in the home. Extract fills one that is not on disk.
	Source  string                 `json:"-"`
	Extract func(dir string) error `json:"-"`
	// Verbatim takes what Extract gives as it is, faults included.
	Verbatim bool `json:"verbatim,omitempty"`
	// Upgraded holds what Extract gives to the rules of DSH 0.2.
	Upgraded bool `json:"-"`

	// copied is what From held when the copy began.
	copied string
}

// stage is a hidden folder in the bin that holds what an item brings, and what it has pushed aside, until it is over.
type stage string

func (e *Engine) stageOf(steps *Steps) stage {
	return stage(filepath.Join(bin.Folder(e.home), stagePrefix+filepath.Base(steps.Stage)))
}

func (s stage) path(kind string, i int) string { return filepath.Join(string(s), kind+strconv.Itoa(i)) }

func (s stage) oldFile(i int) string   { return s.path("old", i) }
func (s stage) newFile(i int) string   { return s.path("new", i) }
func (s stage) retired(i int) string   { return s.path("out", i) }
func (s stage) arriving(i int) string  { return s.path("in", i) }
func (s stage) extracted(i int) string { return s.path("raw", i) }

// begun is there once an item that moves no folder has passed the point from which recovery goes forward.
func (s stage) begun() string { return filepath.Join(string(s), "begun") }

func nameStages(items []*Item) {
	for _, item := range items {
		if steps := &item.Steps; len(steps.Files)+len(steps.Arrivals) > 0 || steps.Append != nil {
			steps.Stage = shortID()
		}
	}
}

// prepare builds all that an item brings. It changes nothing outside the stage.
func (r *run) prepare(ctx context.Context, steps *Steps) error {
	for i := range steps.Arrivals {
		if err := r.build(ctx, steps, i); err != nil {
			return r.namingPlace(err, steps, i)
		}
		if steps.Pack != nil {
			placed := bin.Placed{Origin: steps.Arrivals[i].Place, Fingerprint: bin.Fingerprint(r.stageOf(steps).arriving(i))}
			steps.Pack.Placed = append(steps.Pack.Placed, placed)
		}
	}
	return stageFiles(steps, r.stageOf(steps))
}

func (r *run) build(ctx context.Context, steps *Steps, i int) error {
	arrival, at := steps.Arrivals[i], r.stageOf(steps)
	if arrival.Verbatim {
		return arrival.Extract(at.arriving(i))
	}
	source := cmp.Or(arrival.Source, r.home.Join(arrival.From))
	if arrival.From != "" {
		steps.Arrivals[i].copied = fingerprint(source, arrival.From)
	}
	err := fsx.RemoveAll(at.arriving(i))
	if err == nil && arrival.Extract != nil {
		source = at.extracted(i)
		err = arrival.Extract(source)
	}
	if err == nil {
		err = moves.Copy(source, at.arriving(i), arrival.ID, arrival.Move)
	}
	if err == nil {
		err = fsx.RemoveAll(at.extracted(i))
	}
	if err != nil {
		return err
	}
	switch folder := catalog.Inspect(r.home, at.arriving(i), r.home.Join(arrival.Place)); {
	case folder.Log == "":
		return wording.New("entry-incomplete", "path", source)
	case folder.Fault != nil:
		return wording.New("arrival-unsound").Because(folder.Fault.Why)
	default:
		return arrival.admit(ctx, folder.Log, filepath.Join(source, filepath.Base(folder.Log)))
	}
}

// admit refuses a log that DSH would refuse. A copy may keep the breaches of its original, as a move adds none.
func (a Arrival) admit(ctx context.Context, log, original string) error {
	verdict, err := rules.Read(ctx, log, nil)
	if a.Extract == nil && (err != nil || len(verdict) > 0) {
		before, failure := rules.Read(ctx, original, nil)
		if verdict, a.Upgraded = verdict.Since(before), true; failure != nil {
			err = ctx.Err()
		}
	}
	// A plugin may have taught DSH 0.1 its own types.
	verdict = slices.DeleteFunc(verdict, func(breach rules.Breach) bool { return breach.Rule == rules.UnknownType && !a.Upgraded })
	if breach := verdict.First(a.Upgraded); breach != nil {
		err = breach.Reason(log)
	}
	if err != nil {
		return wording.New("arrival-refused").Because(wording.Of(err))
	}
	return nil
}

// namingPlace has a fault of a staged copy name the folder that it was to become. The stage is gone by the time it is read.
func (r *run) namingPlace(err error, steps *Steps, i int) error {
	at, place := r.stageOf(steps), r.home.Join(steps.Arrivals[i].Place)
	inPlace := strings.NewReplacer(at.extracted(i), place, at.arriving(i), place)
	for why, _ := errors.AsType[*wording.Reason](err); why != nil; why = why.Cause {
		for name, value := range why.Values {
			if renamed := inPlace.Replace(value); renamed != value {
				why.Values[name] = renamed
			}
		}
	}
	return err
}

// markBegun does for an item that replaces no folder what the first move does for another.
func (r *run) markBegun(steps *Steps) error {
	if steps.Stage == "" || r.resumed || len(steps.parts()) > 0 || steps.replacesFolders() {
		return nil
	}
	return fsx.WriteFile(r.stageOf(steps).begun(), nil)
}

func (s *Steps) replacesFolders() bool { return len(s.Arrivals) > 0 && s.Arrivals[0].From != "" }

// hasBegun judges a journaled item with a stage and no parts. A stage that cannot be read may hold an only copy.
func (e *Engine) hasBegun(steps *Steps) bool {
	at := e.stageOf(steps)
	return !fsx.IsAbsent(at.begun()) || !fsx.IsAbsent(at.retired(0))
}

// arrive takes each old folder out before its copy comes in: one id in two places stops DSH from starting.
func (r *run) arrive(ctx context.Context, steps *Steps) error {
	at := r.stageOf(steps)
	for i, arrival := range steps.Arrivals {
		wasOut := arrival.From == "" || fsx.Exists(at.retired(i)) || r.resumed && fsx.IsAbsent(r.home.Join(arrival.From))
		if !wasOut {
			if err := r.retire(ctx, steps, i); err != nil {
				return err
			}
		}
		if fsx.IsAbsent(at.arriving(i)) {
			continue
		}
		place := r.home.Join(arrival.Place)
		if err := fsx.Confine(r.home.Sessions(), place); err != nil {
			return err
		}
		// A DSH that had it in memory may have written it again since the crash.
		if r.resumed && wasOut && !arrival.Verbatim && r.isPresent(arrival.ID) {
			return wording.New("restore-present", "id", arrival.ID)
		}
		if err := fsx.Move(at.arriving(i), place); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) isPresent(id string) bool {
	c := r.present.Find(id)
	return c != nil && fsx.Exists(c.Dir)
}

// retire refuses a folder that differs from its copy, because it is destroyed with the stage.
func (r *run) retire(ctx context.Context, steps *Steps, i int) error {
	from := r.home.Join(steps.Arrivals[i].From)
	err := fsx.Confine(r.home.Sessions(), from)
	// DSH may have written to it since the crash, which would make the copy stale.
	if err == nil && r.resumed {
		err = cmp.Or(r.build(ctx, steps, i), r.store.Check(ctx))
	}
	if err != nil {
		return err
	}
	if fingerprint(from, steps.Arrivals[i].From) != steps.Arrivals[i].copied {
		return wording.New("file-changed-meanwhile", "path", from)
	}
	r.catalog.Unwatch(from)
	return fsx.Move(from, r.stageOf(steps).retired(i))
}

// turnBack undoes arrive, the first folder last.
func (r *run) turnBack(steps *Steps) error {
	at := r.stageOf(steps)
	for i, arrival := range slices.Backward(steps.Arrivals) {
		place := r.home.Join(arrival.Place)
		if !fsx.Exists(at.arriving(i)) {
			r.catalog.Unwatch(place)
			if err := fsx.Move(place, at.arriving(i)); err != nil {
				return err
			}
		}
		r.pruneProject(place)
		if fsx.Exists(at.retired(i)) {
			if err := fsx.Move(at.retired(i), r.home.Join(arrival.From)); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropStage is for an item that is wholly done or wholly undone, whose stage therefore holds only copies.
func (e *Engine) dropStage(steps *Steps) error {
	if dir := string(e.stageOf(steps)); steps.Stage != "" && fsx.Exists(dir) {
		return bin.Destroy(dir)
	}
	return nil
}
