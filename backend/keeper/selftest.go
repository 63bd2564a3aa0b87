package keeper

import (
	"context"
	"path/filepath"
	"strconv"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/recycle"
	"dsh-keeper/backend/internal/wording"
)

const (
	actionTest  = "test"
	scratchName = "DSH Keeper self-test"
)

// SelfTest tries what depends on the user's machine, and gives the items recycle, notification and bridge. Each says what
// the user should now see or do. With no notify, there is no item for it.
func (s *Service) SelfTest(ctx context.Context, notify func() error) []change.Result {
	items := []*change.Item{tried("recycle", s.recycleScratch(ctx),
		wording.New("self-test-recycled", "name", scratchName), wording.New("self-test-not-recycled"))}
	if notify != nil {
		items = append(items, tried("notification", notify(), wording.New("self-test-notified"), wording.New("self-test-not-notified")))
	}
	status, why := s.pingBridge(ctx)
	results := change.Results(append(items, &change.Item{ID: connection.ItemID, Action: actionTest, Status: status, Why: why}))
	logChange("self-test", results, nil)
	return results
}

func tried(id string, err error, passed, failed *Reason) *change.Item {
	if err != nil {
		return &change.Item{ID: id, Action: actionTest, Status: change.Failed, Why: failed.Because(err)}
	}
	return &change.Item{ID: id, Action: actionTest, Status: change.Done, Why: passed}
}

// recycleScratch works beside Keeper's bin, because each drive has a system bin of its own, or none.
func (s *Service) recycleScratch(ctx context.Context) error {
	return s.Locked(ctx, func() error {
		folder := s.home.Keeper("self-test")
		defer func() { _ = fsx.RemoveAll(folder) }()
		scratch, note := filepath.Join(folder, scratchName), wording.New("self-test-note")
		text := note.In(wording.English) + "\r\n" + note.In(wording.Chinese) + "\r\n"
		if err := fsx.WriteFile(filepath.Join(scratch, "self-test.txt"), []byte(text)); err != nil {
			return err
		}
		return recycle.Send(scratch)
	})
}

func (s *Service) pingBridge(ctx context.Context) (status string, why *Reason) {
	installed, err := bridge.Inspect(s.home)
	dsh := s.catalog.LookForHost(ctx)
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
