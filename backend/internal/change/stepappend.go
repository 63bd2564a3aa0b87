package change

import (
	"context"
	"errors"
	"io"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// Append adds a marker to a conversation's log, and cancels queued input. The journal stores it, and carrying it out again adds nothing.
type Append struct {
	ID    string        `json:"id"`
	Dir   string        `json:"dir"`
	Point surface.Point `json:"point"`
	Only  bool          `json:"only,omitempty"`
	// Marker is the id that the plan arrived at, and so stands for the history that it saw. It is empty
	// where the model has nothing left to forget.
	Marker string `json:"marker"`
	// Turns counts the turns that lose messages, and LaterTurns those of them that are not the point's own.
	Turns      int `json:"turns"`
	LaterTurns int `json:"-"`
	// Cancels are the ids of the queued input that the plan saw. What is sent after that is the user's next message.
	Cancels []string `json:"cancels,omitempty"`
	// Queued are the prompts among them.
	Queued []event.Queued `json:"-"`
	// PlanMode says that the conversation goes back into plan mode.
	PlanMode bool `json:"-"`

	// done says that this run has carried it out.
	done bool
	// unsaved says that DSH has the marker in memory and could not write it, so the model has forgotten already.
	unsaved bool
}

// pending is a marker that the log still lacks.
type pending struct {
	*surface.Cut
	folder *catalog.Folder
	end    sessionlog.End
}

// soundFolder gives a conversation's folder as it is now, if its log may be added to.
func soundFolder(home layout.Home, id, dir string) (*catalog.Folder, error) {
	folder := catalog.Inspect(home, home.Join(dir), home.Join(dir))
	if folder.Fault != nil {
		return nil, folder.Fault.Why
	}
	if folder.Log == "" {
		return nil, errNotFound.New("id", id)
	}
	return folder, fsx.Confine(home.Sessions(), folder.Log)
}

// pending works the cut out again from the log as it is now. It gives nil if there is nothing left to add.
func (a *Append) pending(ctx context.Context, home layout.Home) (*pending, error) {
	if a.done {
		return nil, nil
	}
	folder, err := soundFolder(home, a.ID, a.Dir)
	if err != nil {
		return nil, err
	}
	fold, end, err := surface.Read(ctx, folder.Log)
	if err != nil || a.Marker != "" && fold.HasMarker(a.Marker) {
		return nil, err
	}
	point, err := fold.Locate(a.Point.Turn, a.Point.Message)
	if err != nil {
		return nil, err
	}
	cut, err := fold.Cut(point, a.Only, time.Now().UnixMilli(), a.Cancels...)
	if cut == nil && a.Marker == "" {
		return nil, err
	}
	if err == nil && (cut == nil || cut.Marker != a.Marker) {
		err = wording.New("rewind-log-changed")
	}
	if err != nil {
		return nil, err
	}
	return &pending{cut, folder, end}, nil
}

func (a *Append) do(ctx context.Context, r *run, item *Item) error {
	if r.resumed {
		return a.resume(ctx, r, item)
	}
	return a.rewind(ctx, r, item)
}

// rewind changes an item's files and then its log. A connected DSH must have the conversation loaded for that, so it
// pauses it in place of the usual hold. If anything fails, the files are back before a turn can start.
func (a *Append) rewind(ctx context.Context, r *run, item *Item) error {
	if store, bridged := r.store.(*bridgeStore); bridged {
		resume, err := store.client.Pause(ctx, a.ID)
		if is[*bridge.UnavailableError](err) || is[*bridge.BusyError](err) && r.resumed {
			return later(err)
		} else if err != nil {
			return err
		}
		defer resume()
		if _, err := a.pending(ctx, r.home); err != nil {
			return err
		}
	}
	err := r.applyFiles(item)
	if err == nil {
		err = r.store.Append(ctx, a)
	}
	if a.done = err == nil; a.done {
		r.removeEmptied(item)
	} else if !a.unsaved && !r.resumed {
		// What cannot be put back now is tried again, and then reported, as the item is abandoned.
		_ = item.fileChanges().undo(r, item)
	}
	return err
}

// resume changes no more files once the conversation has continued, because the marker then no longer fits.
func (a *Append) resume(ctx context.Context, r *run, item *Item) error {
	if c := r.present.Find(a.ID); c != nil && c.Running {
		return later(Busy(c))
	}
	lacking, err := a.pending(ctx, r.home)
	// The files change before the marker, so with the marker all is done.
	if lacking != nil {
		err = r.verifyNow(ctx, item)
	}
	if lacking != nil && err == nil {
		return a.rewind(ctx, r, item)
	}
	// A file error, such as a full disk, may pass, so the item is tried again later.
	if err == nil || fsx.IsUnreadable(err) || is[WaitError](err) {
		return err
	}
	item.Why = wording.New("append-lapsed").Because(err)
	for i := range item.fileChanges() {
		if err := r.keepOldCopy(item, i); err != nil {
			return err
		}
	}
	return nil
}

func (f fileStore) Append(ctx context.Context, a *Append) error {
	marker, err := a.pending(ctx, f.home)
	if marker == nil {
		return err
	}
	return f.extend(ctx, marker.folder, marker.end, marker.Lines, wording.New("rewind-log-changed"))
}

// extend writes a longer copy of the log and renames it into place, so that a power cut leaves no half of an event.
func (f fileStore) extend(ctx context.Context, folder *catalog.Folder, end sessionlog.End, addition []byte, ifChanged error) error {
	if end.Torn {
		return wording.New("rewind-torn")
	}
	log := folder.Log
	if folder.Name.Compressed {
		addition = sessionlog.AppendFrame(nil, addition)
	}
	return f.home.Writer.WriteStream(log, func(longer io.Writer) error {
		old, err := fsx.Open(log)
		if err != nil {
			return err
		}
		defer func() { _ = old.Close() }()
		if _, err := io.CopyN(longer, old, end.Cursor.Offset); err != nil {
			return err
		}
		if _, err := longer.Write(addition); err != nil {
			return err
		}
		if fsx.StampOf(log) != folder.Stamp {
			return ifChanged
		}
		// A DSH that has loaded the conversation would give the same numbers to other events.
		return f.Check(ctx)
	})
}

func (b *bridgeStore) Append(ctx context.Context, a *Append) error {
	err := b.mark(ctx, a)
	if errors.Is(err, bridge.ErrLogChanged) {
		// In loading the log, DSH may have repaired or migrated it.
		err = b.mark(ctx, a)
	}
	if !is[*bridge.UnavailableError](err) {
		return err
	}
	// Only the answer may have been lost, and the files must not come forward again if the marker is there.
	if marker, readErr := a.pending(ctx, b.files.home); marker == nil && readErr == nil {
		return nil
	}
	if errors.Is(err, bridge.ErrInterrupted) {
		a.unsaved = true
		return WaitError{wording.Of(err)}
	}
	return later(err)
}

func (b *bridgeStore) mark(ctx context.Context, a *Append) error {
	marker, err := a.pending(ctx, b.files.home)
	if marker == nil {
		return err
	}
	nodes := jsonx.List(marker.Surface, func(seq int) int64 { return int64(seq) })
	return b.client.Rewind(ctx, a.ID, bridge.Marker{
		ID: marker.Marker, Text: rules.MarkerText, Format: marker.folder.Header.Version,
		Surface: nodes, Start: int64(marker.Start), End: int64(marker.End), Cancels: a.Cancels, PlanMode: marker.PlanMode,
	})
}
