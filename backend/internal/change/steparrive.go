package change

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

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

// Arrivals bring conversations' folders into sessions/.
type Arrivals []Arrival

// AddArrival extends the item's Arrivals.
func (i *Item) AddArrival(arrival Arrival) { i.Set(append(i.arrivals(), arrival)) }

func (a Arrivals) prepare(ctx context.Context, r *run, item *Item) error {
	for i := range a {
		if err := r.build(ctx, item, i); err != nil {
			return r.namingPlace(err, item, i)
		}
		if pack := item.pack(); pack != nil {
			pack.Placed = append(pack.Placed, bin.Placed{Origin: a[i].Place, Fingerprint: bin.Fingerprint(r.stageOf(item).arriving(i))})
		}
	}
	return nil
}

func (r *run) build(ctx context.Context, item *Item, i int) error {
	arrival, at := item.arrivals()[i], r.stageOf(item)
	if arrival.Verbatim {
		return arrival.Extract(at.arriving(i))
	}
	source := cmp.Or(arrival.Source, r.home.Join(arrival.From))
	if arrival.From != "" {
		item.arrivals()[i].copied = fingerprint(source, arrival.From)
	}
	err := r.home.Writer.RemoveAll(at.arriving(i))
	if err == nil && arrival.Extract != nil {
		source = at.extracted(i)
		err = arrival.Extract(source)
	}
	if err == nil {
		err = moves.Copy(r.home.Writer, source, at.arriving(i), arrival.ID, arrival.Move)
	}
	if err == nil {
		err = r.home.Writer.RemoveAll(at.extracted(i))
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

// namingPlace replaces the stage's paths in an error with the final ones, because the stage is gone when it is read.
func (r *run) namingPlace(err error, item *Item, i int) error {
	at, place := r.stageOf(item), r.home.Join(item.arrivals()[i].Place)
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

// do takes each old folder out before its copy comes in: one id in two places stops DSH from starting.
func (a Arrivals) do(ctx context.Context, r *run, item *Item) error {
	at := r.stageOf(item)
	for i, arrival := range a {
		wasOut := arrival.From == "" || fsx.Exists(at.replaced(i)) || r.resumed && fsx.IsAbsent(r.home.Join(arrival.From))
		if !wasOut {
			if err := r.moveAside(ctx, item, i); err != nil {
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
		if err := r.home.Writer.Move(at.arriving(i), place); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) isPresent(id string) bool {
	c := r.present.Find(id)
	return c != nil && fsx.Exists(c.Dir)
}

// moveAside refuses a folder that differs from its copy, because it is destroyed with the stage.
func (r *run) moveAside(ctx context.Context, item *Item, i int) error {
	from := r.home.Join(item.arrivals()[i].From)
	err := fsx.Confine(r.home.Sessions(), from)
	// DSH may have written to it since the crash, which would make the copy stale.
	if err == nil && r.resumed {
		err = cmp.Or(r.build(ctx, item, i), r.store.Check(ctx))
	}
	if err != nil {
		return err
	}
	if fingerprint(from, item.arrivals()[i].From) != item.arrivals()[i].copied {
		return wording.New("file-changed-meanwhile", "path", from)
	}
	r.Catalog.Unwatch(from)
	return r.home.Writer.Move(from, r.stageOf(item).replaced(i))
}

// undo takes the first folder back last.
func (a Arrivals) undo(r *run, item *Item) error {
	at := r.stageOf(item)
	for i, arrival := range slices.Backward(a) {
		place := r.home.Join(arrival.Place)
		if !fsx.Exists(at.arriving(i)) {
			r.Catalog.Unwatch(place)
			if err := r.home.Writer.Move(place, at.arriving(i)); err != nil {
				return err
			}
		}
		r.pruneProject(place)
		if fsx.Exists(at.replaced(i)) {
			if err := r.home.Writer.Move(at.replaced(i), r.home.Join(arrival.From)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a Arrivals) commit(_ *run, _ *Item, edit *batchEdit) {
	for _, arrival := range a {
		if !arrival.Verbatim {
			edit.cache.Back, edit.cache.Moved[arrival.ID] = append(edit.cache.Back, arrival.ID), arrival.Move.To
		}
	}
}
