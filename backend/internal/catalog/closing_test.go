package catalog

import (
	"context"
	"sync"
	"testing"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/host"
)

func TestAWatchMayEndWhileFoldersAreLetGo(t *testing.T) {
	home := t.TempDir()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for range 200 {
			c, woken := New(layout.Home{Dir: home}, host.NewDetector(home)), make(chan struct{}, 1)
			ctx, stop := context.WithCancel(context.Background())
			var running sync.WaitGroup
			running.Go(func() { c.Watch(ctx, woken) })
			<-woken
			running.Go(func() {
				for range 5 {
					c.Unwatch(home)
					stop()
				}
			})
			running.Wait()
		}
	}()
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Fatal("a call to the watcher never returned")
	}
}
