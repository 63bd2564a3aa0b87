package search

import "context"

// LeaveIndexing is KeepIndexed for a process beside one that runs it. Until ctx ends, long work is left to that one, and
// ask is called whenever an answer lacked something.
func (s *Service) LeaveIndexing(ctx context.Context, ask func()) {
	s.serving.Store(true)
	defer s.serving.Store(false)
	for {
		select {
		case <-s.wanted:
			ask()
		case <-ctx.Done():
			return
		}
	}
}

// IndexNow ends KeepIndexed's pause.
func (s *Service) IndexNow() { s.wanted.Raise() }
