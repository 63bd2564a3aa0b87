package tray

import (
	"sync"
	"time"

	"dsh-keeper/backend/internal/change"
)

// Progress is how far some work has come.
type Progress struct{ Done, Total int }

const progressInterval = 100 * time.Millisecond

// Throttled passes on ten reports a second at most, and always the last, so that the page never shows stale work.
func Throttled(report change.Progress) change.Progress {
	var mutex sync.Mutex
	var last time.Time
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if done >= total || time.Since(last) >= progressInterval {
			last = time.Now()
			report(done, total)
		}
	}
}
