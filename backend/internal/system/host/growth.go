package host

import (
	"time"

	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/surface"
)

// quietPeriod is how long logs must stay unchanged before an undetected writer counts as gone.
const quietPeriod = 30 * time.Second

// growth notices a DSH that the process list does not show, such as one in a virtual machine.
type growth struct {
	previous map[string]Log
	hostSeen bool
	// hostGone is the first check after a host's exit. The caller may learn of its last writes later than that.
	hostGone time.Time

	grownPath string
	grownAt   time.Time
}

func (g *growth) noteHosts(seen bool, now time.Time) {
	switch {
	case seen:
		g.grownPath = ""
	case g.hostSeen:
		g.hostGone = now
	}
	g.hostSeen = seen
}

// unexplained gives the path of a log that lately grew with no host to account for it, or "".
func (g *growth) unexplained(logs []Log, now time.Time) string {
	current := make(map[string]Log, len(logs))
	for _, log := range logs {
		before, known := g.previous[log.Path]
		switch {
		case !known:
		case log.ModTime.Before(before.ModTime):
			// Concurrent callers can arrive out of order.
			log = before
		case log.Size > before.Size && !g.hostSeen && !log.ModTime.Before(g.hostGone) && !wasWrittenByKeeper(before, log):
			g.grownPath, g.grownAt = log.Path, now
		}
		current[log.Path] = log
	}
	g.previous = current
	if now.Sub(g.grownAt) >= quietPeriod {
		g.grownPath = ""
	}
	return g.grownPath
}

// wasWrittenByKeeper recognises the growth of a log that Keeper rebuilt, rewound or renamed.
func wasWrittenByKeeper(before, now Log) bool {
	return now.ModTime.Sub(before.ModTime) == moves.RebuildTimeOffset || surface.GrewByKeeper(now.Path, before.Size)
}
