package keeper

import (
	"context"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/capability/checkpoints"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/disk"
	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/capability/handover"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/capability/history"
	"dsh-keeper/backend/internal/capability/marks"
	"dsh-keeper/backend/internal/capability/move"
	"dsh-keeper/backend/internal/capability/overview"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/rename"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/internal/capability/selftest"
	"dsh-keeper/backend/internal/capability/settings"
	"dsh-keeper/backend/internal/capability/startup"
	"dsh-keeper/backend/internal/capability/takeover"
	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/host"
)

// Service is one open home, with a field for each capability. All may be called from any goroutine.
type Service struct {
	// Engine previews, applies and queues every change.
	*change.Engine
	Alerts        *alerts.Service
	AutoArchive   *autoarchive.Service
	Backups       *backups.Service
	Bin           *restore.Service
	Bridge        *connection.Service
	Checkpoints   *checkpoints.Service
	Conversations *conversations.Service
	Disk          *disk.Service
	Doctor        *doctor.Service
	Handover      *handover.Service
	History       *history.Service
	Marks         *marks.Service
	Overview      *overview.Service
	Plugins       *takeover.Service
	Search        *search.Service
	SelfTest      *selftest.Service
	Settings      *settings.Service
	Startup       *startup.Service
	Transfer      *transfer.Service
	Uninstall     *uninstall.Home
	Usage         *usage.Service
	Viewer        *viewer.Service

	timing timing
	// temporary is the folder of a sample home, which Close removes.
	temporary string
}

// assemble builds every part, and hands each what it needs of the others.
func (s *Service) assemble(home layout.Home, user change.User, detector *host.Detector) {
	engine := change.NewEngine(home, user, detector)
	s.Engine, s.Alerts, s.Search = engine, &alerts.Service{Engine: engine}, search.New(engine)
	s.AutoArchive = &autoarchive.Service{Engine: engine}
	s.Backups = &backups.Service{Engine: engine}
	s.Bin = &restore.Service{Engine: engine}
	s.Bridge = &connection.Service{Engine: engine, Timeout: s.timing.answer, CountBin: s.Bin.Count}
	s.Checkpoints = &checkpoints.Service{Engine: engine}
	s.Disk = &disk.Service{Engine: engine}
	s.Doctor = &doctor.Service{Engine: engine, Clutter: health.Check, RewindAction: rewind.Name}
	s.Doctor.OfferCopies = s.Backups.OfferCopies
	s.Conversations = &conversations.Service{Engine: engine, Findings: s.Doctor.Check, Waits: s.Alerts.Kinds}
	s.Handover = &handover.Service{Engine: engine, OpenInDSH: s.Bridge.OpenInDSH}
	s.History = &history.Service{Engine: engine}
	s.Marks = &marks.Service{Engine: engine}
	s.Overview = &overview.Service{Engine: engine, Warnings: s.Bridge.Warnings, CountBin: s.Bin.Count, Backups: s.Backups.Status}
	s.Plugins = &takeover.Service{Engine: engine}
	s.SelfTest = &selftest.Service{Engine: engine}
	s.Settings = &settings.Service{Engine: engine}
	s.Startup = &startup.Service{Engine: engine, Cache: &s.Doctor.Doctor.Configuration}
	s.Transfer = &transfer.Service{Engine: engine}
	s.Uninstall = &uninstall.Home{Engine: engine, RestoreBin: s.Bin.RestoreAll, Restorable: s.Bin.Restorable, AwaitUnload: s.Bridge.AwaitUnload}
	s.Usage = &usage.Service{Engine: engine, Index: s.Search.Index, Ledger: usage.NewLedger(home), Consult: s.Search.Consult}
	s.Viewer = &viewer.Service{Engine: engine}

	engine.Hooks = change.Hooks{Planned: s.Usage.EnterFirst, Stored: s.Bridge.TellPage, Applied: func(ctx context.Context, items []*change.Item) {
		autoarchive.NoteRestored(engine, items)
		s.Usage.EnterArrived(context.WithoutCancel(ctx), items)
		s.Search.ForgetRemoved(ctx, items)
		s.Checkpoints.ForgetRemoved(ctx, items)
		s.Bridge.TellPageOfBin(ctx)
	}}
	engine.Register(s.actions())
}

// actions registers every action. The page's request types are generated from this list too.
func (s *Service) actions() []change.Action {
	archiver := archive.Planner{RemoveSnapshots: remove.SnapshotsAfterArchive, ReturnSnapshots: restore.WaitingSnapshots}
	return []change.Action{
		archiver.Archive(), archiver.Unarchive(),
		autoarchive.Planner{Archive: archive.Plan, Snapshots: remove.PlanSnapshots}.Action(),
		backups.Restorer{Import: transfer.FromBackup, Mend: startup.Mend}.Action(),
		s.Bridge.Connect(), s.Bridge.Disconnect(),
		s.Disk.CleanAttachments(), disk.CleanGenerations,
		health.Cleaner{Archive: archive.Plan, Delete: remove.Plan}.Clean(),
		move.Move, move.Relink,
		remove.Delete, remove.CleanSnapshots, remove.Purge, remove.SendOn,
		rename.Rename,
		restore.Restore,
		rewind.Rewind, rewind.Redo, rewind.RestoreFile,
		s.Doctor.Doctor.Action(),
		s.Startup.GoBack(), s.Startup.Switch(),
		transfer.Import,
	}
}

// Requests gives an empty request of each action.
func Requests() []change.Request {
	s := Service{Doctor: &doctor.Service{}}
	return jsonx.List(s.actions(), func(action change.Action) change.Request { return action.Request })
}
