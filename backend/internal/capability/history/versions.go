package history

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// Now stands for the file as it is, beside the names of its versions.
const Now = "now"

// Versions is one file's history.
type Versions struct {
	Versions []Version `json:"versions"`
	// Remarks name the conversations that could not be read.
	Remarks []*wording.Reason `json:"remarks"`
}

// Version is a file as a turn left it or, with a null ID and Turn, as the first one found it.
type Version struct {
	Version string  `json:"version"`
	ID      *string `json:"id"`
	Turn    *int    `json:"turn"`
	At      int64   `json:"at"`
	// Bytes is null where there was no file, or its size is not known.
	Bytes  *int64  `json:"bytes"`
	Title  *string `json:"title"`
	Source string  `json:"source"`
	// KnownFrom is the id of the conversation that left or found it.
	KnownFrom string `json:"knownFrom"`
	// Removed says that the turn left no file, and Current that the file is so now.
	Removed bool `json:"removed"`
	Current bool `json:"current"`
	// Why says why it is not Restorable, or may not be just as the turn left it.
	Restorable bool            `json:"restorable"`
	Why        *wording.Reason `json:"why"`
}

// Comparison has a diff, or else says why not.
type Comparison struct {
	Diff  string          `json:"diff"`
	Why   *wording.Reason `json:"why"`
	Modes []string        `json:"modes"`
}

func (s *Service) versionsOf(ctx context.Context, path string, among ...string) ([]rollback.Version, []*wording.Reason, error) {
	if !filepath.IsAbs(path) {
		return nil, nil, wording.New("request-bad", "key", "path", "value", path)
	}
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, nil, err
	}
	versions, remarks, err := rollback.Versions(ctx, current, path, among...)
	versions = slices.DeleteFunc(versions, func(v rollback.Version) bool { return v.Kind == checkpoint.Folder })
	if info, statErr := os.Lstat(path); err == nil && len(versions) == 0 && statErr == nil && info.IsDir() {
		err = wording.New("history-is-folder", "path", path)
	}
	return versions, remarks, err
}

func present(path string) (rollback.Content, error) {
	folder := fsx.Resolve(filepath.Dir(path))
	if fsx.IsAbsent(folder) {
		return rollback.Content{}, nil
	}
	now, _, err := rollback.Present(folder, filepath.Join(folder, filepath.Base(path)))
	return now, err
}

// presentOf goes by the name's own letter case, in whichever it was typed.
func presentOf(typed string, versions []rollback.Version) (rollback.Content, error) {
	if len(versions) > 0 {
		return present(versions[0].Path)
	}
	return present(typed)
}

// Versions lists those of the file at a whole path, newest first.
func (s *Service) Versions(ctx context.Context, path string) (Versions, error) {
	versions, remarks, err := s.versionsOf(ctx, path)
	if err != nil {
		return Versions{}, err
	}
	now, unread := presentOf(path, versions)
	return Versions{Remarks: append([]*wording.Reason{}, remarks...), Versions: jsonx.List(versions, func(v rollback.Version) Version {
		data, err := v.Bytes()
		row := Version{
			Version: v.ID(), At: v.At, Source: v.Source, KnownFrom: v.KnownFrom.ID,
			Removed: v.Kind == checkpoint.Absent, Current: unread == nil && v.Matches(now),
			Restorable: err == nil, Why: cmp.Or(wording.Of(cmp.Or(v.Unknown(), err)), v.Unsure, rollback.InferredReason(v.Inferred), v.Doubt),
		}
		if c := v.Conversation; c != nil {
			row.ID, row.Turn, row.Title = &c.ID, &v.Turn, jsonx.OrNull(c.Title)
		}
		if err == nil && !row.Removed || v.Size > 0 {
			row.Bytes = new(max(v.Size, int64(len(data))))
		}
		return row
	})}, nil
}

// Compare gives what changes from one version of a file to another. Either may be Now.
// Naming the conversations that they are known from saves reading the others.
func (s *Service) Compare(ctx context.Context, path, from, to string, among ...string) (Comparison, error) {
	versions, _, err := s.versionsOf(ctx, path, among...)
	var sides [2]rollback.Content
	for i, name := range []string{from, to} {
		switch at := slices.IndexFunc(versions, func(v rollback.Version) bool { return v.ID() == name }); {
		case err != nil:
		case name == Now:
			sides[i], err = presentOf(path, versions)
		case at < 0:
			err = wording.New("history-no-version", "path", path, "version", name)
		default:
			sides[i] = versions[at].Content
		}
	}
	if err != nil {
		return Comparison{}, err
	}
	diff, why := rollback.Compare(sides[0], sides[1])
	return Comparison{Diff: diff, Why: why, Modes: rollback.Modes(sides[0].Mode, sides[1].Mode)}, nil
}
