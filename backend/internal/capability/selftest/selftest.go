// Package selftest tries what depends on the user's machine.
package selftest

import (
	"context"
	"path/filepath"
	"strconv"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/system/recycle"
	"dsh-keeper/backend/internal/wording"
)

const scratchName = "DSH Keeper self-test"

// Service tests with one home.
type Service struct{ *change.Engine }

// Run tries what depends on the user's machine, and gives the items recycle, notification and bridge. Each says what
// the user should now see or do. With no notify, there is no item for it.
func (s *Service) Run(ctx context.Context, notify func() error) []change.Result {
	items := []*change.Item{tried("recycle", s.recycleScratch(ctx),
		wording.New("self-test-recycled", "name", scratchName), wording.New("self-test-not-recycled"))}
	if notify != nil {
		items = append(items, tried("notification", notify(), wording.New("self-test-notified"), wording.New("self-test-not-notified")))
	}
	status, why := s.pingBridge(ctx)
	results := change.Results(append(items, &change.Item{ID: change.BridgeID, Action: change.Test, Status: status, Why: why}))
	change.Log(s.User.Log, "self-test", results, nil)
	return results
}

func tried(id string, err error, passed, failed *wording.Reason) *change.Item {
	if err != nil {
		return &change.Item{ID: id, Action: change.Test, Status: change.Failed, Why: failed.Because(err)}
	}
	return &change.Item{ID: id, Action: change.Test, Status: change.Done, Why: passed}
}

// recycleScratch works beside Keeper's bin, because each drive has a system bin of its own, or none.
func (s *Service) recycleScratch(ctx context.Context) error {
	return s.Locked(ctx, func() error {
		folder := s.Layout().Keeper("self-test")
		defer func() { _ = s.Layout().Writer.RemoveAll(folder) }()
		scratch, note := filepath.Join(folder, scratchName), wording.New("self-test-note")
		text := note.In(wording.English) + "\r\n" + note.In(wording.Chinese) + "\r\n"
		if err := s.Layout().Writer.WriteFile(filepath.Join(scratch, "self-test.txt"), []byte(text)); err != nil {
			return err
		}
		return recycle.Send(s.Layout().Writer, scratch, s.User.Trash)
	})
}

func (s *Service) pingBridge(ctx context.Context) (status string, why *wording.Reason) {
	installed, err := bridge.Inspect(s.Layout())
	dsh := s.Catalog.LookForHost(ctx)
	switch {
	case err != nil:
		return change.Failed, wording.Of(err)
	case installed == bridge.Absent:
		return change.Skipped, wording.New("self-test-no-bridge")
	case installed != bridge.Current:
		return change.Failed, wording.New("self-test-stale-bridge")
	case dsh.Bridge != nil:
		return change.Done, wording.New("self-test-answered", "pid", strconv.Itoa(dsh.Bridge.PID))
	case len(dsh.Answering) > 0:
		return change.Failed, wording.New("self-test-unusable").Because(dsh.Why)
	case len(dsh.Hosts) == 0:
		return change.Skipped, wording.New("self-test-no-dsh")
	}
	return change.Failed, wording.New("connect-restart")
}
