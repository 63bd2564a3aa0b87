package catalog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/schedule"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/state"
)

// Stores are the files beside the logs. Each error blocks the changes that depend on that file.
type Stores struct {
	Registry    *registry.Registry
	RegistryErr error
	// Schedules gives a task that is aimed at a conversation.
	Schedules   map[string]schedule.Task
	ScheduleErr error
	// Records gives what the cache holds about an id, its own files first.
	Records     map[string][]*projcache.Record
	CacheErr    error
	Marks       *state.Marks
	Settings    state.Settings
	SettingsErr error

	// stamps are the registry's and the schedule's.
	stamps       [2]fsx.Stamp
	shared       map[string]*projcache.Record
	sharedErr    error
	sharedStamp  fsx.Stamp
	sharedReadAt time.Time
	own          map[string]*projcache.Record
}

// readStores reads Keeper's files afresh, and of DSH's only what changed: on Windows, DSH cannot replace an open file.
func readStores(ctx context.Context, home layout.Home, earlier Stores, changed changes) Stores {
	stores := earlier
	stores.stamps = [2]fsx.Stamp{fsx.StampOf(home.Registry()), fsx.StampOf(home.Schedule())}
	if changed.everything || changed.storages || stores.stamps != earlier.stamps || cmp.Or(earlier.RegistryErr, earlier.ScheduleErr) != nil {
		stores.Registry, stores.RegistryErr = registry.Read(home.Registry())
		stores.Schedules, stores.ScheduleErr = schedule.Read(home.Schedule())
	}
	stores.Settings, stores.SettingsErr = state.ReadSettings(home)

	stamp := earlier.sharedStamp
	if !changed.putsOffCache {
		stamp = fsx.StampOf(home.CacheFile())
	}
	if stamp == earlier.sharedStamp && !changed.everything && !changed.cacheFolder && earlier.CacheErr == nil {
		return stores
	}
	if stamp != earlier.sharedStamp || earlier.sharedErr != nil {
		stores.sharedStamp, stores.sharedReadAt = stamp, time.Now()
		stores.shared, stores.sharedErr = projcache.ReadSingle(home.CacheFile())
	}
	var err error
	stores.own, err = projcache.ReadFolder(ctx, home.CacheFolder(), earlier.own)
	stores.CacheErr = cmp.Or(err, stores.sharedErr)
	stores.Records = make(map[string][]*projcache.Record, max(len(stores.own), len(stores.shared)))
	for _, record := range stores.own {
		stores.Records[record.ID] = append(stores.Records[record.ID], record)
		slices.SortFunc(stores.Records[record.ID], func(a, b *projcache.Record) int { return cmp.Compare(a.Path, b.Path) })
	}
	for id, record := range stores.shared {
		stores.Records[id] = append(stores.Records[id], record)
	}
	return stores
}

// record gives the cache's record of a folder's log, or nil. With both layouts present, it is the later written.
func (s Stores) record(folder *Folder) *projcache.Record {
	var best *projcache.Record
	for _, record := range s.Records[folder.Header.ID] {
		if record.Describes(folder.Header) && (best == nil || record.LastPromptAt > best.LastPromptAt) {
			best = record
		}
	}
	return best
}

// titleOfDamaged gives what the cache calls a conversation whose header may be lost or wrong.
func (s Stores) titleOfDamaged(c *Conversation) string {
	for _, record := range s.Records[c.ID] {
		if record.Title != "" && (c.Header.CreatedAt == 0 || c.Header.CreatedAt == record.CreatedAt) {
			return record.Title
		}
	}
	return ""
}

// movedOn says that DSH wrote about a conversation between two readings, which shows even if its folder is not watched.
func movedOn(folder *Folder, before, after Stores) bool {
	was, is := before.record(folder), after.record(folder)
	if was == nil || is == nil {
		return was != is
	}
	return was.LastPromptAt != is.LastPromptAt || was.Title != is.Title || was.Bytes != is.Bytes
}
