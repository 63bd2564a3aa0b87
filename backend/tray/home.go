package tray

import (
	"context"
	"slices"
	"sync"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/overview"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// Home says which home is open, or is to be opened. To ask for DSH's own, or for a new sample, leave Path empty.
type Home struct {
	Path string
	// Picked says that it was chosen in the window, and Named that --home gave it.
	Sample, Picked, Named bool
	// Problem says why it is not open.
	Problem *wording.Reason
}

type home struct {
	Home
	service *keeper.Service
	// ctx ends when the home closes.
	ctx     context.Context
	stop    context.CancelFunc
	serving sync.WaitGroup
	// replaced is the home of --home that a sample took the place of. The preferences remember any other.
	replaced string
}

func homeFor(launch cli.Launch) Home {
	if launch.Demo || launch.Home != "" {
		return Home{Path: launch.Home, Sample: launch.Demo, Named: !launch.Demo}
	}
	picked := PickedHome()
	return Home{Path: picked, Picked: picked != ""}
}

// PickedHome gives the home that the window was set to, or "" if it follows DSH's own.
func PickedHome() string { return preferences.Load(fsx.Direct).Get().Home }

func open(wanted Home) *home {
	h := &home{Home: wanted}
	var err error
	if wanted.Sample {
		h.service, err = keeper.OpenSample()
	} else {
		h.service, err = keeper.Open(wanted.Path)
	}
	h.ctx, h.stop = context.WithCancel(context.Background())
	if h.Problem = wording.Of(err); err == nil {
		h.Path = h.service.Home()
	} else if h.Sample {
		h.Sample = false
	} else if h.Path == "" {
		own, _ := layout.Resolve("")
		h.Path = own.Dir
	}
	return h
}

// satisfies says whether this home is the one that a second launch asks for.
func (h *home) satisfies(launch cli.Launch) bool {
	switch {
	case launch.Demo:
		return h.Sample
	case launch.Home == "":
		return true
	}
	return h.service != nil && h.service.IsAt(launch.Home)
}

func (t *Tray) current() *home {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.home
}

func (t *Tray) switchTo(next *home) {
	t.switching.Lock()
	defer t.switching.Unlock()
	if t.Status().Quit {
		next.close(false)
		return
	}
	logbook.Log().Info("home", "picked", next.Picked, "sample", next.Sample, "error", next.Problem)
	if before := t.current(); next.Sample && before.Named {
		next.replaced = before.Path
	} else if next.Sample {
		next.replaced = before.replaced
	}
	t.withdrawAll()
	var previous *home
	var revision int
	t.publish(func() {
		previous, t.home, t.state, revision = t.home, next, State{}, t.status.Revision+1
		t.window.lists = nil
		t.status = Status{Revision: t.status.Revision, Home: next.Home, Show: t.status.Show, Quit: t.status.Quit, SessionEnds: t.status.SessionEnds}
		if next.service != nil {
			t.state.Overview = &overview.Overview{}
			OfferInDSH(next.service)
		}
	})
	t.retire(previous, func() bool { return t.window.peer == nil || t.window.peer.seen >= revision })
	t.drawMenu()
	if next.service != nil {
		next.serving.Go(func() { t.serve(next) })
	}
}

// retire stops serving a home at once, and closes it when the window has let go: a change of its own may be under way.
func (t *Tray) retire(h *home, letGo func() bool) {
	if h.stop != nil {
		h.stop()
	}
	t.retiring.Go(func() {
		t.mutex.Lock()
		for !letGo() {
			t.changed.Wait()
		}
		t.mutex.Unlock()
		h.serving.Wait()
		h.close(!t.Status().SessionEnds)
	})
}

func (h *home) close(endsUndo bool) {
	if h.service == nil {
		return
	}
	// A sample's folder is deleted, with all that it has kept.
	if endsUndo && !h.Sample {
		if err := h.endUndo(); err != nil {
			logbook.Log().Warn("cannot recycle the snapshots that waited for an Undo", "error", err)
		}
	}
	if err := h.service.Close(); err != nil {
		logbook.Log().Warn("cannot close the home", "error", err)
	}
}

// endUndo recycles the snapshots that were kept for an Undo.
func (h *home) endUndo() error {
	// Looking at the bin first keeps a quit from waiting for a huge home to be read.
	entries, err := h.service.Bin.List(context.Background())
	if !slices.ContainsFunc(entries, func(entry restore.BinEntry) bool { return entry.State == restore.EntryWaiting }) {
		return err
	}
	return h.service.EndUndo(context.Background())
}
