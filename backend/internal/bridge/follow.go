package bridge

import (
	"bufio"
	"context"
	"encoding/json"
	"sync"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
)

// pollInterval is how often one small folder is listed, because a file watch cannot start before that folder exists.
const pollInterval = 200 * time.Millisecond

// retryPause avoids polling a presence file whose process does not answer.
const retryPause = time.Second

// Follow reports what happens in every bridged DSH of a home, until ctx ends. It calls handle from one goroutine at a
// time, and never after it returns. A bridge without CanAlert is skipped, so alerts for its DSH come from the logs.
func Follow(ctx context.Context, home layout.Home, handle func(Event)) {
	var (
		handling sync.Mutex
		streams  sync.WaitGroup
		followed sync.Map
	)
	defer streams.Wait()
	handleSerially := func(event Event) {
		handling.Lock()
		defer handling.Unlock()
		handle(event)
	}
	for ctx.Err() == nil {
		for _, pid := range announced(home) {
			if _, known := followed.LoadOrStore(pid, true); known {
				continue
			}
			streams.Go(func() {
				defer followed.Delete(pid)
				if client := connect(ctx, home, pid); client != nil && client.Can[CanAlert] {
					client.stream(ctx, handleSerially)
				} else {
					pause(ctx, retryPause)
				}
			})
		}
		pause(ctx, pollInterval)
	}
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// stream passes on one bridge's events. If there was any, the last is Disconnected.
func (c *Client) stream(ctx context.Context, handle func(Event)) {
	body, err := c.at.post(ctx, "events", nil)
	if err != nil {
		return
	}
	defer func() { _ = body.Close() }()
	heard := false
	lines := bufio.NewScanner(body)
	for lines.Buffer(nil, maxAnswerBytes); lines.Scan(); {
		var event Event
		if json.Unmarshal(lines.Bytes(), &event) == nil && event.Kind != "" {
			event.PID, heard = c.PID, true
			handle(event)
		}
	}
	if heard {
		handle(Event{Kind: Disconnected, PID: c.PID, At: time.Now().UnixMilli()})
	}
}
