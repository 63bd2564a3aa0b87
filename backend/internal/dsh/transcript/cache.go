package transcript

import (
	"context"
	"slices"
	"sync"
)

const cacheSize = 3

// Cache keeps the transcripts that were last used, so that each page does not read a whole log. Its zero value is ready.
type Cache struct {
	mutex sync.Mutex
	// open has the latest last.
	open []*cached
}

type cached struct {
	Transcript
	id     string
	closed context.Context
	close  context.CancelFunc
}

// Open gives a conversation's transcript, up to date.
func (s *Cache) Open(ctx context.Context, id string, source Source, progress func(done, total int64)) (*Transcript, error) {
	found := s.take(id)
	reading, stop := context.WithCancel(found.closed)
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	return &found.Transcript, found.Update(reading, source, progress)
}

func (s *Cache) take(id string) *cached {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found := s.remove(id)
	if found == nil {
		found = &cached{id: id}
		found.closed, found.close = context.WithCancel(context.Background())
	}
	s.open = append(slices.Delete(s.open, 0, max(0, len(s.open)+1-cacheSize)), found)
	return found
}

// Close forgets a transcript, and stops an Open that is still reading it.
func (s *Cache) Close(id string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if found := s.remove(id); found != nil {
		found.close()
	}
}

func (s *Cache) remove(id string) *cached {
	at := slices.IndexFunc(s.open, func(other *cached) bool { return other.id == id })
	if at < 0 {
		return nil
	}
	found := s.open[at]
	s.open = slices.Delete(s.open, at, at+1)
	return found
}
