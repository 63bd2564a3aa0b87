package keeper

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

const (
	bridgeItem = "bridge"
	answerPoll = 100 * time.Millisecond
)

// planBridge gives the one item of a connect or disconnect, with the files that it would write.
func (s *Service) planBridge(action string) Item {
	item := &change.Item{ID: bridgeItem, Action: action, Status: StatusPlanned}
	installed, err := bridge.Inspect(s.home)
	if action == ActionDisconnect {
		if !item.Refuse(err) && installed == bridge.Absent {
			item.Why = wording.New("connect-absent")
		}
		return itemOf(item)
	}
	changes, err := bridge.Plan(s.home)
	if item.Refuse(err) {
		return itemOf(item)
	}
	if installed == bridge.Current {
		item.Why = wording.New("connect-present")
	}
	planned := itemOf(item)
	planned.Text = &changes.Block
	planned.Files = []ItemFile{{Path: changes.PackageFolder, Status: StatusPlanned}, {Path: changes.PatchFile, Status: StatusPlanned}}
	return planned
}

func (s *Service) changeBridge(ctx context.Context, action string) (Item, error) {
	var item Item
	var failure error
	err := s.engine.Locked(ctx, func() error {
		if item = s.planBridge(action); item.Status == StatusPlanned {
			failure = map[string]func() error{
				ActionConnect:    func() error { return bridge.Install(s.home) },
				ActionDisconnect: func() error { return bridge.Remove(s.home) },
			}[action]()
		}
		return nil
	})
	if err != nil || item.Status != StatusPlanned {
		return item, err
	}
	switch item.Status = StatusDone; {
	case failure != nil:
		item.Status, item.Why = StatusFailed, wording.Of(failure)
	case action == ActionConnect:
		s.tellPage(ctx)
		item.Why = s.awaitBridge(ctx)
	}
	item.Reason = sentence(item.Why)
	for i := range item.Files {
		item.Files[i].Status = item.Status
	}
	return item, nil
}

// awaitBridge says what became of an install, and what the user must do if DSH did not pick it up.
func (s *Service) awaitBridge(ctx context.Context) *Reason {
	ctx, stop := context.WithTimeout(ctx, s.timing.answer)
	defer stop()
	for ctx.Err() == nil {
		status := s.catalog.LookForHost(ctx)
		if status.Stopped {
			return wording.New("connect-next-start")
		}
		// The plugin answers before DSH has handed it all its services.
		if slices.ContainsFunc(status.Answering, func(client *bridge.Client) bool { return client.Current && client.Can[bridge.CanArchive] }) {
			return wording.New("connect-done")
		}
		time.Sleep(answerPoll)
	}
	return wording.New("connect-restart")
}

// renewBridge replaces a plugin that is another build's or damaged. It tries once, so that two Keepers cannot take turns.
func (s *server) renewBridge(ctx context.Context) {
	if s.renewed || s.installation != bridge.Outdated && s.installation != bridge.Broken {
		return
	}
	s.renewed = true
	// A failure leaves the state as it is, which Overview shows.
	_ = s.engine.Locked(ctx, func() error {
		if installed, err := bridge.Inspect(s.home); err != nil || installed == bridge.Absent {
			return err
		}
		return bridge.Install(s.home)
	})
}
