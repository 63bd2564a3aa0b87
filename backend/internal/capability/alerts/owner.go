package alerts

import (
	"slices"
	"time"

	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// owner is what is known of the DSH in which a wait is pending. In a log, a crash looks just like a wait.
type owner struct {
	// dir is the conversation's folder, once its log has shown the wait.
	dir string
	// pids are the processes that it can be. They are fixed when first found, so that a restart ends the wait.
	pids []int
	// leased says that it was seen to hold the conversation's lease, which then tells exactly.
	leased bool
}

func (o *owner) mayBe(pid int) bool { return slices.Contains(o.pids, pid) }

// unvouched gives the waits that no connected bridge knows of.
func (l *ledger) unvouched() (waits []*wait) {
	for _, w := range l.waits {
		if w.vouchedBy == 0 {
			waits = append(waits, w)
		}
	}
	return waits
}

// judge ends those of the waits whose DSH is gone. The status must be newer than they are.
func (l *ledger) judge(waits []*wait, status host.Status, now time.Time) {
	for _, w := range waits {
		if l.waits[w.Key] != w || w.vouchedBy != 0 {
			continue
		}
		if w.live = l.ownerRuns(w, status, now); !w.live {
			l.drop(w, now.UnixMilli())
		}
	}
}

func (l *ledger) ownerRuns(w *wait, status host.Status, now time.Time) bool {
	o, since := &w.owner, time.UnixMilli(w.since())
	held := status.Held[o.dir]
	if o.leased {
		return held
	}
	// Something wrote it while Keeper watched, even if the process list does not show what.
	justWritten := w.since() >= l.started.UnixMilli() && now.Sub(since) < l.timing.unseenHost
	if len(o.pids) == 0 {
		for _, process := range status.Hosts {
			if !process.Started.After(since) && (!process.Started.IsZero() || justWritten || held) {
				o.pids = append(o.pids, process.PID)
			}
		}
	}
	// A DSH with a bridge would have reported a wait of its own.
	if unbridged := slices.DeleteFunc(slices.Clone(o.pids), func(pid int) bool { return l.bridged[pid] }); len(unbridged) > 0 {
		o.pids = unbridged
	}
	runs := slices.ContainsFunc(status.Hosts, func(process host.Process) bool { return o.mayBe(process.PID) })
	if len(status.Hosts) == 0 {
		listFailed := status.Why.Is(errNoProcessList)
		runs = held || len(o.pids) == 0 && justWritten || listFailed && w.live
	}
	o.leased = runs && held
	return runs
}

const errNoProcessList wording.Kind = "host-no-process-list"
