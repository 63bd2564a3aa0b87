// Package keeper constructs Keeper's parts, and offers them as the one service that the window and the commands call.
//
// Its values are what the window shows and the commands print, so their JSON is a compatibility promise.
// Times are Unix milliseconds, a missing value is null, and an empty list is [].
package keeper

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// Service is one open home. Its methods may be called from any goroutine.
type Service struct {
	// Engine previews, applies and queues every change.
	*change.Engine
	home    layout.Home
	catalog *catalog.Catalog
	doctor  doctor.Doctor
	index   *indexer
	timing  timing
	tracker atomic.Pointer[alerts.Tracker]
	window  atomic.Pointer[window]
	// transcripts are the conversations that are open for reading.
	transcripts transcript.Shelf
	// temporary is the folder of a sample home, which Close removes.
	temporary string
}

// DefaultHome is the home that DSH itself uses. It may not exist.
func DefaultHome() (string, error) {
	home, err := layout.Resolve("")
	return string(home), err
}

// LooksLikeHome says whether DSH has been run on a folder.
func LooksLikeHome(dir string) bool {
	home := layout.Home(dir)
	return slices.ContainsFunc([]string{home.Sessions(), home.Storages(), home.Join("profiles")}, fsx.Exists)
}

// Open opens a home, or DSH's own if the path is empty. It reads and creates nothing.
func Open(path string) (*Service, error) {
	home, err := layout.Resolve(path)
	if err != nil {
		return nil, err
	}
	switch info, err := os.Stat(string(home)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, wording.New("home-missing", "path", string(home))
	case err != nil:
		return nil, wording.Of(err)
	case !info.IsDir():
		return nil, wording.New("home-not-folder", "path", string(home))
	}
	service := &Service{home: home, index: newIndexer(home), timing: usualTiming}
	service.assemble(host.NewDetector(string(home)))
	return service, nil
}

// OpenSample generates a home of invented conversations in a temporary folder, and opens it.
func OpenSample() (*Service, error) {
	dir, err := os.MkdirTemp("", "dsh-keeper-sample-")
	if err != nil {
		return nil, err
	}
	var service *Service
	home, err := sample.Write(dir, 0)
	if err == nil {
		service, err = Open(home)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	service.temporary = dir
	return service, nil
}

// Home is the open folder.
func (s *Service) Home() string { return string(s.home) }

// IsAt says whether a path leads to the open folder.
func (s *Service) IsAt(path string) bool { return layout.SameFolder(s.Home(), path) }

// Close removes a sample home. Serve must have returned.
func (s *Service) Close() error {
	if s.temporary == "" {
		return nil
	}
	return os.RemoveAll(s.temporary)
}

// OnReading reports progress whenever a list or the index has to read whole logs.
func (s *Service) OnReading(progress Progress) {
	s.catalog.OnReading(progress)
	s.index.progress.Store(&progress)
}

// Refresh looks at every file again, whatever the watcher saw.
func (s *Service) Refresh(ctx context.Context) error {
	_, err := s.catalog.Fresh(ctx)
	return err
}

// store writes one of Keeper's own files, and lets DSH's page follow even when no tray runs.
func (s *Service) store(ctx context.Context, write func() error) error {
	err := s.Locked(ctx, write)
	if err == nil {
		s.tellPage(ctx)
	}
	return err
}
