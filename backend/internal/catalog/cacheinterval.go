package catalog

import (
	"time"

	"dsh-keeper/backend/internal/fsx"
)

// cacheInterval is the least time between two readings of the single cache file while DSH runs, which saves it every few
// seconds. Meanwhile the logs tell what is newer than their records.
const cacheInterval = 30 * time.Second

// canPutOffCache says whether the next View may keep the single file's earlier records. If so, a timer has it read later.
// A change is always planned on the present file.
func (c *Catalog) canPutOffCache(earlier *View, changed changes) bool {
	left := cacheInterval - time.Since(earlier.sharedReadAt)
	if changed.everything || earlier.Host.Stopped || earlier.sharedErr != nil || left <= 0 {
		return false
	}
	if fsx.StampOf(c.home.CacheFile()) != earlier.sharedStamp && c.cacheDue.CompareAndSwap(false, true) {
		time.AfterFunc(left, func() {
			c.cacheDue.Store(false)
			c.watcher.note(func(changed *changes) { changed.other = true })
			c.watcher.wake()
		})
	}
	return true
}
