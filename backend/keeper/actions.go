package keeper

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/capability/move"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/system/host"
)

// actions registers every action. The page's request types are generated from this list too.
func (s *Service) actions() []change.Action {
	archiver := archive.Planner{RemoveSnapshots: remove.SnapshotsAfterArchive, ReturnSnapshots: restore.WaitingSnapshots}
	connector := connection.Connector{Catalog: s.catalog, Home: s.home, Installed: func(ctx context.Context) time.Duration {
		s.tellPage(ctx)
		return s.timing.answer
	}}
	return []change.Action{
		archiver.Archive(), archiver.Unarchive(),
		autoarchive.Planner{Archive: archive.Plan, Snapshots: remove.PlanSnapshots}.Action(),
		connector.Connect(), connector.Disconnect(),
		health.Cleaner{Archive: archive.Plan, Delete: remove.Plan}.Clean(),
		move.Move, move.Relink,
		remove.Delete, remove.CleanSnapshots, remove.Purge, remove.SendOn,
		restore.Restore,
		rewind.Rewind,
		s.doctor.Action(),
		transfer.Import,
	}
}

// Requests gives an empty request of each action.
func Requests() []change.Request {
	return each(new(Service).actions(), func(action change.Action) change.Request { return action.Request })
}

// assemble builds the parts that depend on how DSH is detected.
func (s *Service) assemble(detector *host.Detector) {
	s.catalog = catalog.New(s.home, detector)
	s.catalog.UseIndex(s.index.summary)
	applied := func(ctx context.Context, items []*change.Item) {
		autoarchive.NoteRestored(s.Engine, items)
		s.forgetRemoved(ctx, items)
	}
	s.Engine = change.NewEngine(s.home, s.catalog, detector, change.Hooks{Planned: s.enterFirst, Applied: applied, Log: logChange}, s.actions())
}
