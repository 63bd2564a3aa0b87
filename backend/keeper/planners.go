package keeper

import (
	"maps"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/capability/move"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/change"
)

func (s *Service) planners() map[string]change.Planner {
	archiver := archive.Planner{RemoveSnapshots: remove.SnapshotsAfterArchive, ReturnSnapshots: restore.WaitingSnapshots}
	cleaner := health.Cleaner{Archive: archive.Plan, Delete: remove.Plan}
	planners := map[string]change.Planner{
		change.Archive:        archiver.Archive,
		change.Unarchive:      archiver.Unarchive,
		change.Delete:         remove.WithFiles(rollback.Written),
		change.CleanSnapshots: remove.Snapshots,
		change.Purge:          remove.Purge,
		change.SendOn:         remove.SendOn,
		change.Restore:        restore.Entries,
		change.Move:           move.Conversations(rollback.Written),
		change.Relink:         move.Relink,
		change.Import:         transfer.Import,
		change.Repair:         s.doctor.Repair,
		change.Clean:          cleaner.Clean,
	}
	maps.Copy(planners, s.rewindPlanners())
	maps.Copy(planners, s.autoArchivePlanners())
	return s.keepingUsage(planners)
}
