package host

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/bridge"
)

// Assuming makes a Detector that asks running in place of the system, for tests that look thousands of times.
func Assuming(running func() bool) *Detector {
	return &Detector{
		findHosts: func(context.Context) ([]Process, error) {
			if running() {
				return []Process{{PID: 1, HomeKnown: true}}, nil
			}
			return nil, nil
		},
		findBridges: func(context.Context) []*bridge.Client { return nil },
		now:         time.Now,
	}
}
