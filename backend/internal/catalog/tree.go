package catalog

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Tree is what lies under sessions/.
type Tree struct {
	// Folders are all the conversations' folders, with a log or without.
	Folders []*Folder
	// EmptyProjects hold nothing at all.
	EmptyProjects []string
	// LooseFiles lie directly in a project's folder.
	LooseFiles []string
	// ListErr says that some folder could not be listed, so that a conversation may exist and not be here.
	ListErr error
	// Segments says that DSH keeps conversations in SQLite.
	Segments bool

	projects []string
}

type place struct {
	dir string
	// link is the symlink or junction on the way to dir, if any.
	link string
}

// scan looks into each of the listed folders that is new or stale.
func (t *Tree) scan(ctx context.Context, home layout.Home, places []place, earlier []*Folder, stale func(*Folder) bool, withEnds bool) error {
	known := make(map[string]*Folder, len(earlier))
	for _, folder := range earlier {
		known[folder.Dir] = folder
	}
	t.Folders = make([]*Folder, len(places))
	return fsx.OnAllCores(ctx, len(places), func(i int) {
		at := places[i]
		folder := known[at.dir]
		if folder == nil || folder.Log == "" || stale(folder) {
			folder = inspect(home, at.dir, at.dir, folder, withEnds)
			if at.link != "" {
				folder.Fault = &sessionlog.Fault{Why: wording.New("folder-linked", "path", at.link)}
			}
		}
		t.Folders[i] = folder
	})
}

func (t *Tree) list(ctx context.Context, home layout.Home) []place {
	var places []place
	projects, err := os.ReadDir(home.Sessions())
	t.ListErr, t.Segments = err, fsx.Exists(home.Segments())
	var entered []place
	for _, entry := range projects {
		if project, isFolder := enter(place{dir: home.Sessions()}, entry); isFolder && layout.IsProject(entry.Name()) {
			entered, t.projects = append(entered, project), append(t.projects, project.dir)
		}
	}
	listings, failures := make([][]fs.DirEntry, len(entered)), make([]error, len(entered))
	if err := fsx.OnAllCores(ctx, len(entered), func(i int) { listings[i], failures[i] = os.ReadDir(entered[i].dir) }); err != nil {
		return nil
	}
	for i, project := range entered {
		children, err := listings[i], failures[i]
		if err != nil && project.link != "" {
			t.ListErr = wording.New("folder-linked", "path", project.link).Because(err)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.ListErr = err
		}
		if err == nil && len(children) == 0 && project.link == "" {
			t.EmptyProjects = append(t.EmptyProjects, project.dir)
		}
		for _, child := range children {
			if at, isFolder := enter(project, child); isFolder {
				places = append(places, at)
			} else if at.link == "" {
				t.LooseFiles = append(t.LooseFiles, at.dir)
			}
		}
	}
	return places
}

func enter(parent place, entry fs.DirEntry) (at place, isFolder bool) {
	at = place{dir: fsx.Child(parent.dir, entry.Name()), link: parent.link}
	if !fsx.IsLinkMode(entry.Type()) {
		return at, entry.IsDir()
	}
	at.link = at.dir
	info, err := os.Stat(at.dir)
	// A link to a drive that is not there today may still be a conversation's folder.
	return at, err != nil || info.IsDir()
}
