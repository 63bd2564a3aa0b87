// Package keeper constructs Keeper's parts, hands them out to the window and the commands, and runs Serve.
//
// The capabilities' values are what the window shows and the commands print, so their JSON is a compatibility promise.
// Times are Unix milliseconds, a missing value is null, and an empty list is [].
package keeper

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
)

// LooksLikeHome says whether DSH has been run on a folder.
func LooksLikeHome(dir string) bool {
	home := layout.Home{Dir: dir}
	return slices.ContainsFunc([]string{home.Sessions(), home.Storages(), home.Join("profiles")}, fsx.Exists)
}

// Open opens a home, or DSH's own if the path is empty. It reads and creates nothing.
func Open(path string) (*Service, error) {
	home, err := layout.Resolve(path)
	if err != nil {
		return nil, err
	}
	logPath, _ := logbook.Path()
	return OpenFor(change.User{Forge: plugins.FindForge(), Log: logbook.Log(), LogPath: logPath}, home)
}

// OpenFor is Open for a caller that hands in the user's folders and the home's writer.
func OpenFor(user change.User, home layout.Home) (*Service, error) {
	switch info, err := os.Stat(home.Dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, layout.ErrHomeMissing.New("path", home.Dir)
	case err != nil:
		return nil, wording.Of(err)
	case !info.IsDir():
		return nil, wording.New("home-not-folder", "path", home.Dir)
	}
	if fsx.InWSL(home.Dir) {
		home.Writer = home.Writer.Forbid(home.Dir, fsx.ErrInWSL)
	}
	service := &Service{timing: usualTiming}
	service.assemble(home, user, host.NewDetector(home.Dir))
	return service, nil
}

// OpenSample generates a home of invented conversations in a temporary folder, and opens it.
func OpenSample() (*Service, error) {
	dir, err := os.MkdirTemp("", "dsh-keeper-sample-")
	if err != nil {
		return nil, err
	}
	var service *Service
	home, err := sample.Build(dir, sample.Demo())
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
func (s *Service) Home() string { return s.Layout().Dir }

// IsAt says whether a path leads to the open folder.
func (s *Service) IsAt(path string) bool { return layout.SameFolder(s.Home(), path) }

// Close removes a sample home. Serve must have returned.
func (s *Service) Close() error {
	if s.temporary == "" {
		return nil
	}
	return os.RemoveAll(s.temporary)
}

// OpenExisting opens each different home among these folders, where an empty one stands for DSH's own.
// It also says why the others could not be opened.
func OpenExisting(folders ...string) (homes []*Service, passedOver []*wording.Reason) {
	for _, folder := range folders {
		service, err := Open(folder)
		if err != nil {
			passedOver = append(passedOver, wording.Of(err))
		} else if !slices.ContainsFunc(homes, func(open *Service) bool { return open.IsAt(service.Home()) }) {
			homes = append(homes, service)
		}
	}
	return homes, passedOver
}
