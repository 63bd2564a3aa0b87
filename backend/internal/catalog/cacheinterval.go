package catalog

import (
	"time"

	"dsh-keeper/backend/internal/fsx"
)

// cacheRest is the least time between two readings of the single cache file while DSH runs, which saves it every few
// seconds. Meanwhile the logs tell what is newer than their records.
const cacheRest = 30 * time.Second

// letsCacheRest says whether the next View keeps the single file's records, and has the file read when the rest is over.
// A change is always planned on the present file.
func (c *Catalog) letsCacheRest(earlier *View, changed changes) bool {
	left := cacheRest - time.Since(earlier.sharedReadAt)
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
