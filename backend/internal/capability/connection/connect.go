package connection

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/wording"
)

const (
	// answerPoll is the pause between two looks for DSH's answer.
	answerPoll = 100 * time.Millisecond
	// touchEvery is how often a DSH that does not answer is reminded of the patch file.
	touchEvery = 2 * time.Second
)

// ConnectRequest installs the bridge.
type ConnectRequest struct{ change.Selection }

// Action implements change.Request.
func (ConnectRequest) Action() string { return "connect" }

// DisconnectRequest removes the bridge.
type DisconnectRequest struct{ change.Selection }

// Action implements change.Request.
func (DisconnectRequest) Action() string { return "disconnect" }

// Service is Keeper's side of the bridge in one home.
type Service struct {
	*change.Engine
	// Timeout is how long a running DSH may take to load or unload the bridge.
	Timeout time.Duration
	// CountBin counts the entries of Keeper's bin.
	CountBin func(context.Context) (entries, returned int, _ error)
	// executable is the program that DSH's page starts.
	executable atomic.Pointer[string]
}

// Connect declares the action.
func (s *Service) Connect() change.Action {
	return s.action(&ConnectRequest{}, s.planConnect, bridge.Install, s.awaitBridge)
}

// Disconnect declares the action.
func (s *Service) Disconnect() change.Action {
	return s.action(&DisconnectRequest{}, s.planDisconnect, bridge.Remove, func(context.Context, *change.Item) {})
}

func (s *Service) action(request change.Request, plan func(*change.Item), write func(layout.Home) error, then func(context.Context, *change.Item)) change.Action {
	preview := func() *change.Item {
		item := &change.Item{ID: change.BridgeID, Action: request.Action(), Status: change.Planned}
		plan(item)
		return item
	}
	apply := func(ctx context.Context, engine *change.Engine, _ change.Request, _ func() ([]*change.Item, error)) (items []*change.Item, err error) {
		err = engine.Locked(ctx, func() error {
			if items = append(items, preview()); items[0].Status == change.Planned {
				items[0].Conclude(write(s.Layout()))
			}
			return nil
		})
		for _, item := range items {
			if item.Status == change.Done {
				then(ctx, item)
			}
			for _, file := range item.Files {
				file.Status = item.Status
			}
		}
		change.Log(engine.User.Log, request.Action(), change.Results(items), err)
		return items, err
	}
	return change.Action{Request: request, Preview: preview, Apply: apply}
}

func (s *Service) planDisconnect(item *change.Item) {
	if installed, err := bridge.Inspect(s.Layout()); !item.Refuse(err) && installed == bridge.Absent {
		item.Why = wording.New("connect-absent")
	}
}

func (s *Service) planConnect(item *change.Item) {
	changes, err := bridge.Plan(s.Layout())
	if item.Refuse(err) {
		return
	}
	if installed, _ := bridge.Inspect(s.Layout()); installed == bridge.Current {
		item.Why = wording.New("connect-present")
	}
	item.Text = changes.Block
	item.Files = []*change.File{{Path: changes.PackageFolder, Status: change.Planned}, {Path: changes.PatchFile, Status: change.Planned}}
}

// awaitBridge says what became of an install, and what the user must do if DSH did not pick it up.
func (s *Service) awaitBridge(ctx context.Context, item *change.Item) {
	s.TellPage(ctx)
	ctx, stop := context.WithTimeout(ctx, s.Timeout)
	defer stop()
	for touched := time.Now(); ctx.Err() == nil; time.Sleep(answerPoll) {
		status := s.Catalog.LookForHost(ctx)
		if status.Stopped {
			item.Why = wording.New("connect-next-start")
			return
		}
		// The plugin answers before DSH has handed it all its services.
		if slices.ContainsFunc(status.Answering, func(client *bridge.Client) bool { return client.Current && client.Can[bridge.CanArchive] }) {
			item.Why, item.NextStep = wording.New("connect-done"), "reload"
			return
		}
		// A starting DSH lists its home before it watches it, and misses a file that appears in between.
		if len(status.Answering) == 0 && time.Since(touched) >= touchEvery {
			touched = time.Now()
			_ = s.Layout().Writer.SetTime(s.Layout().Join(layout.PatchName), touched)
		}
	}
	item.Why, item.NextStep = wording.New("connect-restart"), "restart"
}

// AwaitUnload says whether every running DSH has let go of the bridge.
func (s *Service) AwaitUnload(ctx context.Context) bool {
	deadline := time.Now().Add(s.Timeout)
	for len(bridge.Find(ctx, s.Layout())) > 0 {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(answerPoll)
	}
	return true
}
