// Package sample generates DSH homes of invented conversations: the one behind --demo, and any that a test describes.
package sample

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/store/state"
)

// Spec describes a home.
type Spec struct {
	// Workspaces are the names of the registered folders.
	Workspaces    []string
	Conversations []Conversation
	// Files are further files by their path in the home. A path that ends in a slash is an empty folder.
	Files map[string]string
	// CacheFolder chooses the cache of DSH 0.2, with a file for each record.
	CacheFolder bool
}

// Conversation describes one conversation. Only ID or Title is needed.
type Conversation struct {
	ID, Title string
	// Folder is the name of its folder, by default the first workspace's.
	Folder string
	// Idle is the time since its last prompt, by default 30 days.
	Idle time.Duration
	// Turns is 1 by default.
	Turns int
	// ReplyBytes pads each reply, to make a log of some size.
	ReplyBytes int
	// Readable gives it a dialogue that a person would read, in place of the same two sentences.
	Readable bool
	// Owner makes it a subagent, and ForkOf a fork, of that id.
	Owner, ForkOf string
	// Snapshots is the number of saved files, each of SnapshotBytes.
	Snapshots, SnapshotBytes int
	// Creates and Edits are files in its folder that its first turn changes, by their relative paths.
	Creates, Edits []string
	// Format is the log's. DSH 0.1 opens format 0 alone.
	Format int

	Archived, Pinned, Favorite bool
	Labels                     label.Labels
	// Ungrouped leaves it out of its workspace's list.
	Ungrouped bool
	// Blank has no turn. Unprompted has one that no human began. Open ends inside its last turn.
	Blank, Unprompted, Open bool
	Plain                   bool
	// Uncached has no cache record, and Ghost has nothing else.
	Uncached, Ghost bool
	// Unwritten is only in the registry and the marks. The caller writes its log and its record.
	Unwritten bool
}

type object = map[string]any

type builder struct {
	home       layout.Home
	workspaces string
	now        time.Time
	err        error
}

// Build writes dir/home and dir/workspaces, and gives the home.
func Build(dir string, spec Spec) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	// The registry holds resolved paths.
	dir = fsx.Resolve(dir)
	b := &builder{home: layout.Home{Dir: filepath.Join(dir, "home")}, workspaces: filepath.Join(dir, "workspaces"), now: time.Now()}
	if len(spec.Workspaces) == 0 {
		spec.Workspaces = []string{"project"}
	}
	spec.Conversations = slices.Clone(spec.Conversations)
	for i := range spec.Conversations {
		c := &spec.Conversations[i]
		c.ID = cmp.Or(c.ID, idOf(c.Title))
		c.Folder, c.Idle, c.Turns = cmp.Or(c.Folder, spec.Workspaces[0]), cmp.Or(c.Idle, 30*day), max(c.Turns, 1)
	}
	b.mkdir(b.home.Sessions())
	for path, text := range spec.Files {
		if path[len(path)-1] == '/' {
			b.mkdir(b.home.Join(path))
		} else {
			b.write(b.home.Join(path), []byte(text))
		}
	}
	b.age(b.home.Sessions(), b.now.Add(-20*day))
	records := object{}
	for _, c := range spec.Conversations {
		if c.Unwritten {
			continue
		}
		if record := b.conversation(c); !c.Uncached {
			records[c.ID] = record
		}
	}
	b.cache(records, spec.CacheFolder)
	b.registry(spec)
	b.marks(spec)
	return b.home.Dir, b.err
}

func (b *builder) cache(records object, folder bool) {
	if !folder {
		b.writeJSON(b.home.CacheFile(), object{
			"unit": object{"name": "session_projcache", "version": 3}, "global": nil, "tables": object{"sessions": records},
		})
		return
	}
	for id, record := range records {
		b.writeJSON(filepath.Join(b.home.CacheFolder(), id+".json"), object{"version": 7, "record": record})
	}
	b.age(b.home.CacheFolder(), b.now.Add(-time.Hour))
}

func (b *builder) registry(spec Spec) {
	idsOf := func(matches func(Conversation) bool) []string {
		ids := []string{}
		for _, c := range spec.Conversations {
			if matches(c) {
				ids = append(ids, c.ID)
			}
		}
		return ids
	}
	var order []string
	workspaces, created := object{}, b.now.Add(-400*day).UTC().Format("2006-01-02T15:04:05.000Z")
	for _, name := range spec.Workspaces {
		id := uuid.NewSHA1(uuid.Nil, []byte(name)).String()
		b.mkdir(filepath.Join(b.workspaces, name))
		order, workspaces[id] = append(order, id), object{
			"path": filepath.Join(b.workspaces, name), "title": name, "createdAt": created, "updatedAt": created,
			"sessionIds": idsOf(func(c Conversation) bool { return c.Folder == name && !c.Ungrouped && !c.Ghost && c.Owner == "" }),
		}
	}
	b.writeJSON(b.home.Registry(), object{
		"unit": object{"name": "workspace", "version": 2},
		"global": object{
			"initialized": true, "workspaceIds": order,
			"archivedSessionIds": idsOf(func(c Conversation) bool { return c.Archived }),
			"pinnedSessionIds":   idsOf(func(c Conversation) bool { return c.Pinned }),
		},
		"tables": object{"workspaces": workspaces},
	})
}

func (b *builder) marks(spec Spec) {
	favorites, labels := object{}, object{}
	for _, c := range spec.Conversations {
		if !c.Labels.IsEmpty() {
			labels[c.ID] = c.Labels
		}
		if c.Favorite {
			favorites[c.ID] = b.now.Add(-c.Idle * 9 / 10).UnixMilli()
		}
	}
	if len(favorites)+len(labels) > 0 {
		b.writeJSON(state.MarksPath(b.home), object{"version": 1, "favorites": favorites, "labels": labels})
	}
}

func (b *builder) mkdir(path string) { b.err = cmp.Or(b.err, os.MkdirAll(path, 0o700)) }

// write does not sync: a sample is thrown away, and may have tens of thousands of files.
func (b *builder) write(path string, data []byte) {
	b.mkdir(filepath.Dir(path))
	b.err = cmp.Or(b.err, os.WriteFile(path, data, 0o600))
}

func (b *builder) writeJSON(path string, value any) {
	text, err := json.MarshalIndent(value, "", "  ")
	b.err = cmp.Or(b.err, err)
	b.write(path, append(text, '\n'))
}

// age dates a folder and all in it back, because nothing that was just written counts as left over.
func (b *builder) age(root string, when time.Time) {
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(path, when, when)
	})
	if !errors.Is(err, fs.ErrNotExist) {
		b.err = cmp.Or(b.err, err)
	}
}
