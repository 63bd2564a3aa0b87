// Package backups takes backups of a home, by hand and on a schedule, verifies them, and plans restoring from them.
package backups

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Latest stands for the newest backup in a folder: this home's, if one of those has a conversation.
const Latest = "latest"

// Service has the backups of one home. Where a method takes a folder, an empty one is the setting's.
type Service struct {
	*change.Engine
	// offers remembers the answer for each damaged log.
	offers sync.Map
}

// Summary is one backup in a list.
type Summary struct {
	Backup        string `json:"backup"`
	At            int64  `json:"at"`
	Conversations int    `json:"conversations"`
	// Bytes is what it holds. It shares most of that with the others.
	Bytes   int64  `json:"bytes"`
	Files   int    `json:"files"`
	Home    string `json:"home"`
	Machine string `json:"machine"`
	// Own says that it is of this home. Only such a one is ever removed from here.
	Own bool `json:"own"`
	// Partial says that its time is over, and that it only keeps conversations which later backups have damaged or shorter.
	Partial bool `json:"partial"`
	// Folder has the backups of its home.
	Folder  string          `json:"folder"`
	Problem *string         `json:"problem"`
	Why     *wording.Reason `json:"why"`
}

func (s *Service) folder(given string) (string, error) {
	if given == "" {
		settings, err := state.ReadSettings(s.Layout())
		if given = settings.BackupFolder; given == "" {
			return "", cmp.Or[error](err, wording.New("backup-no-folder"))
		}
	}
	if !filepath.IsAbs(given) {
		return "", wording.New("backup-not-whole-path", "path", given)
	}
	return filepath.Clean(given), nil
}

func machine() string {
	name, _ := os.Hostname()
	return name
}

// setIn gives this home's Set. A copy of the home, here or on another machine, gets its own.
func (s *Service) setIn(folder, token string) backup.Set {
	identity := []string{token, fsx.Resolve(s.Layout().Dir)}
	// A Mac's name follows its network.
	if runtime.GOOS != "darwin" {
		identity = append(identity, machine())
	}
	return backup.SetIn(folder, fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(identity, "\x00")))))
}

func (s *Service) ownName() string {
	known, _ := state.ReadBackups(s.Layout())
	return string(s.setIn("", known.Token))
}

// List gives the backups in a folder, of any home, the newest first.
func (s *Service) List(from string) ([]Summary, error) {
	folder, err := s.folder(from)
	if err != nil {
		return nil, err
	}
	records, err := backup.All(folder)
	own := s.ownName()
	return jsonx.List(records, func(r *backup.Record) Summary {
		return Summary{
			Backup: r.ID, At: r.At, Conversations: r.Conversations, Bytes: r.Bytes, Files: r.Files, Home: r.Home, Machine: r.Machine,
			Own: filepath.Base(string(r.Set)) == own, Partial: r.Partial, Folder: string(r.Set),
			Problem: wording.Of(r.Err).Sentence(), Why: wording.Of(r.Err),
		}
	}), err
}

// Resolve gives the whole id of a backup and its folder, for Latest or for the unique start of an id.
func (s *Service) Resolve(from, typed string) (id, folder string, err error) {
	all, err := s.List(from)
	if err != nil {
		return "", "", err
	}
	folder, _ = s.folder(from)
	inUse := map[string]bool{}
	for _, one := range all {
		inUse[one.Folder] = inUse[one.Folder] || one.Conversations > 0 || one.Why != nil
	}
	hasOwn := slices.ContainsFunc(all, func(one Summary) bool { return one.Own && inUse[one.Folder] })
	hasOther := slices.ContainsFunc(all, func(one Summary) bool { return !one.Own && inUse[one.Folder] })
	all = slices.DeleteFunc(all, func(one Summary) bool {
		if typed == Latest {
			return one.Partial || hasOwn && !one.Own || hasOther && !inUse[one.Folder]
		}
		return typed == "" || !strings.HasPrefix(one.Backup, typed)
	})
	switch {
	case len(all) == 0:
		return "", "", wording.New("backup-not-found", "backup", typed, "path", folder)
	case slices.ContainsFunc(all[1:], func(other Summary) bool { return typed != Latest || other.Folder != all[0].Folder }):
		return "", "", wording.New("backup-ambiguous", "backup", typed)
	}
	return all[0].Backup, folder, nil
}

// Contents is what one backup holds.
type Contents struct {
	Conversations []Conversation `json:"conversations"`
	// Config has the paths that a restore of the configuration covers.
	Config []string `json:"config"`
	// EmptyWorkspaces are those with no conversation that DSH lacks now.
	EmptyWorkspaces []Workspace `json:"emptyWorkspaces"`
}

// Workspace is one in a backup. FolderExists says that this machine has its folder.
type Workspace struct {
	Path         string `json:"path"`
	FolderExists bool   `json:"folderExists"`
}

// Conversation is one in a backup, with its subagents.
type Conversation struct {
	ID             string  `json:"id"`
	Title          *string `json:"title"`
	Cwd            *string `json:"cwd"`
	Workspace      *string `json:"workspace"`
	Bytes          int64   `json:"bytes"`
	Files          int     `json:"files"`
	Subagents      int     `json:"subagents"`
	LastActivityAt *int64  `json:"lastActivityAt"`
	// Present says that DSH has it now, and FolderExists that this machine has its folder.
	Present      bool `json:"present"`
	FolderExists bool `json:"folderExists"`
	// Damaged says that it was so in the home. BetterIn is an earlier backup that has it sound, or with more turns.
	Damaged  bool    `json:"damaged"`
	BetterIn *string `json:"betterIn"`

	Tags []string `json:"tags"`
	Note *string  `json:"note"`
}

func (s *Service) open(from, id string) (*backup.Backup, error) {
	folder, err := s.folder(from)
	if err != nil {
		return nil, err
	}
	return backup.Open(folder, id)
}

// Browse lists a backup's conversations, the latest first.
func (s *Service) Browse(ctx context.Context, from, id string) (Contents, error) {
	b, err := s.open(from, id)
	if err != nil {
		return Contents{}, err
	}
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return Contents{}, err
	}
	folders, exists := b.Folders(), map[string]bool{}
	rows := jsonx.List(b.Families(), func(family []backup.Conversation) Conversation {
		top := family[0]
		if _, known := exists[top.Cwd]; !known {
			_, err := change.RealFolder(top.Cwd)
			exists[top.Cwd] = err == nil
		}
		row := Conversation{
			ID: top.ID, Title: jsonx.OrNull(top.Title), Cwd: jsonx.OrNull(top.Cwd), Workspace: jsonx.OrNull(top.Workspace), Subagents: len(family) - 1,
			LastActivityAt: jsonx.OrNull(top.ActiveAt), Present: view.Find(top.ID) != nil, FolderExists: exists[top.Cwd], Damaged: top.Damaged,
			Tags: append([]string{}, top.Tags...), Note: jsonx.OrNull(top.Note),
		}
		if len(top.BetterIn) > 0 {
			row.BetterIn = &top.BetterIn[len(top.BetterIn)-1]
		}
		for _, c := range family {
			for _, file := range folders[path.Dir(c.Log)] {
				row.Bytes, row.Files = row.Bytes+file.Bytes, row.Files+1
			}
		}
		return row
	})
	slices.SortStableFunc(rows, func(x, y Conversation) int {
		return cmp.Compare(b.Conversation[y.ID].ActiveAt, b.Conversation[x.ID].ActiveAt)
	})
	contents := Contents{rows, jsonx.List(configIn(b), func(file backup.File) string { return file.Path }), []Workspace{}}
	// The preview of a restore names a registry that cannot be read.
	empty, _ := emptyWorkspaces(ctx, b)
	for _, workspace := range empty {
		if _, err := change.RealFolder(workspace.Path); view.Registry.ByPath(workspace.Path) == nil {
			contents.EmptyWorkspaces = append(contents.EmptyWorkspaces, Workspace{workspace.Path, err == nil})
		}
	}
	return contents, nil
}

// ResolveIDs turns ids as people type them into those of a backup's conversations.
func (s *Service) ResolveIDs(from, id string, typed []string) (ids []string, err error) {
	b, err := s.open(from, id)
	if err != nil {
		return nil, err
	}
	known := slices.Sorted(maps.Keys(b.Conversation))
	for _, text := range typed {
		id, err := catalog.MatchID(known, strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// Verified is the result of reading all backups in a folder back.
type Verified struct {
	Problems []Problem `json:"problems"`
	Backups  int       `json:"backups"`
	Files    int       `json:"files"`
}

// Problem is a file that is not as it was written.
type Problem struct {
	Path   string          `json:"path"`
	Reason string          `json:"reason"`
	Why    *wording.Reason `json:"why"`
	// Backups are those that need it.
	Backups []string `json:"backups"`
}

// Verify reads everything back. If this home's backups are damaged, it notes that for the next one to mend.
func (s *Service) Verify(ctx context.Context, from string, progress change.Progress) (Verified, error) {
	folder, err := s.folder(from)
	if err != nil {
		return Verified{}, err
	}
	sets, err := backup.Sets(folder)
	if err != nil {
		return Verified{}, err
	}
	verified := Verified{Problems: []Problem{}}
	for _, set := range sets {
		records, _ := set.Records()
		problems, files, err := set.Verify(ctx, progress.Report)
		if err != nil {
			return Verified{}, err
		}
		verified.Backups, verified.Files = verified.Backups+len(records), verified.Files+files
		for _, problem := range problems {
			verified.Problems = append(verified.Problems, Problem{problem.Path, problem.Why.Error(), problem.Why, problem.Backups})
		}
		if len(problems) > 0 && filepath.Base(string(set)) == s.ownName() {
			// The findings matter more than this note.
			_ = s.note(set, func(known *state.BackupSet) { known.Recheck = true })
		}
	}
	if verified.Backups == 0 {
		return Verified{}, wording.New("backup-none", "path", folder)
	}
	return verified, nil
}

func (s *Service) note(set backup.Set, edit func(*state.BackupSet)) error {
	defer s.Catalog.Invalidate()
	return state.EditBackups(s.Layout(), func(known *state.Backups) {
		one := known.Sets[string(set)]
		edit(&one)
		known.Sets[string(set)] = one
	})
}
