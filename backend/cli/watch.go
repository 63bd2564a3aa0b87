package cli

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

func (in *invocation) watch() *cobra.Command {
	const short = "Print alerts until stopped, and run the queue when DSH allows: the tray with no display"
	return in.command("watch", short, cobra.NoArgs, func(ctx context.Context, _ []string) error {
		logbook.NoteStart()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		watcher := watcher{invocation: in, told: map[string]bool{}}
		return in.service.Serve(ctx, func(event keeper.Event) {
			// With no reader left, nobody would see the alerts.
			if watcher.hear(ctx, event) != nil {
				stop()
			}
		})
	})
}

// watcher prints alerts to standard output, and all else to standard error.
type watcher struct {
	*invocation
	mutex sync.Mutex
	told  map[string]bool
}

func (w *watcher) hear(ctx context.Context, event keeper.Event) error {
	var troubles []*wording.Reason
	if event.Kind == keeper.EventChanged {
		overview, _ := w.service.Overview.Read(ctx)
		troubles = slices.Concat(overview.Problems, overview.Warnings)
		if overview.Host.ReadOnly {
			troubles = append(troubles, overview.Host.Why)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, trouble := range troubles {
		if !w.told[trouble.Error()] {
			w.told[trouble.Error()] = true
			w.tell("warning: %s", trouble)
		}
	}
	for _, item := range event.Items {
		w.tell("%s", strings.Join([]string{item.Status, item.Action, item.ID, text(item.Reason)}, "  "))
	}
	switch event.Kind {
	case keeper.EventReady:
		return w.printLine(map[string]string{"kind": keeper.EventReady}, "ready")
	case keeper.EventBackupWarned:
		w.warn(event.Warnings)
	case keeper.EventQueueRunning:
		if queue, _ := w.service.Queue(); queue.Running != nil && queue.Running.Done > 0 {
			w.tell("The queue is running: %d of %d.", queue.Running.Done, queue.Running.Total)
		}
	case keeper.EventAlert:
		return w.printLine(event.Alert, alertLine(event.Alert))
	}
	return nil
}

func alertLine(alert alerts.Alert) string {
	words := []string{time.UnixMilli(alert.At).Format(time.TimeOnly), alert.Kind, alert.ID}
	for _, detail := range []*string{alert.Title, alert.Workspace, alert.Tool, alert.Subject, alert.Message} {
		if detail != nil {
			words = append(words, *detail)
		}
	}
	return strings.Join(words, "  ")
}
