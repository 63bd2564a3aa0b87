package state

import (
	"cmp"
	"errors"
	"maps"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/wording"
)

// Marks are the stars and locks on a home's conversations, Keeper's own and the community plugins', and their tags and notes.
type Marks struct {
	// FavoritesErr and LocksErr say that a list is incomplete, so that nothing may rely on an id's absence from it.
	FavoritesErr, LocksErr error
	// LabelsErr says that Keeper's own file cannot be read.
	LabelsErr error

	stars, locks markList
	labels       map[string]label.Labels
}

// markList is one kind of mark. A plugin's file is never written, so taking its mark away is recorded in Keeper's.
type markList struct {
	// own holds when each id was marked, and plugins the same by bare id, with 0 for an unknown time.
	own, plugins map[string]int64
	// removed holds the time on the plugin's mark that was taken away. A later mark there counts again.
	removed map[string]int64
}

type marksFile struct {
	Favorites              map[string]int64 `json:"favorites"`
	UnstarredInForge       map[string]int64 `json:"unstarredInForge"`
	Locked                 map[string]int64 `json:"locked"`
	UnlockedInSessionTools map[string]int64 `json:"unlockedInSessionTools"`

	Labels map[string]label.Labels `json:"labels"`
}

// MarksPath is Keeper's own file of marks.
func MarksPath(home layout.Home) string { return home.Keeper("marks.json") }

// MarkFiles says where the marks of a home are kept.
type MarkFiles struct {
	Home  layout.Home
	Forge plugins.ForgeFolder
}

// Paths are all the files that Read reads.
func (f MarkFiles) Paths() []string {
	return []string{MarksPath(f.Home), f.Forge.Path(plugins.ForgeFavorites), f.Home.SessionToolsState()}
}

// Read reads as much as can be read.
func (f MarkFiles) Read() *Marks {
	file, ownErr := readOwnMarks(f.Home)
	forge, forgeErr := f.Forge.Favorites()
	locked, toolsErr := plugins.SessionToolsLocks(f.Home)
	return &Marks{
		FavoritesErr: errors.Join(ownErr, forgeErr), LocksErr: cmp.Or(toolsErr, ownErr), LabelsErr: ownErr, labels: file.Labels,
		stars: markList{file.Favorites, forge, file.UnstarredInForge}, locks: markList{file.Locked, locked, file.UnlockedInSessionTools},
	}
}

func readOwnMarks(home layout.Home) (marksFile, error) {
	var file marksFile
	text, err := fsx.ReadVersioned(MarksPath(home), formatVersion, &file)
	if text != nil && file.Favorites == nil {
		err = wording.New("json-missing-key", "path", MarksPath(home), "key", "favorites")
	}
	for _, list := range []*map[string]int64{&file.Favorites, &file.UnstarredInForge, &file.Locked, &file.UnlockedInSessionTools} {
		if *list == nil {
			*list = map[string]int64{}
		}
	}
	if file.Labels == nil {
		file.Labels = map[string]label.Labels{}
	}
	return file, err
}

// Favorite says whether a conversation is starred, and since when, or 0 if that is not known.
func (m *Marks) Favorite(id string) (at int64, starred bool) { return m.stars.has(id) }

// Locked says whether a conversation is locked.
func (m *Marks) Locked(id string) bool {
	_, locked := m.locks.has(id)
	return locked
}

func (l markList) has(id string) (at int64, marked bool) {
	if at, marked = l.own[id]; marked {
		return at, true
	}
	at, marked = l.plugins[layout.Bare(id)]
	if removed, wasRemoved := l.removed[id]; wasRemoved && removed == at {
		return 0, false
	}
	return at, marked
}

// OnlyInPlugins says whether a conversation's star, and its lock, last only as long as a plugin's file does.
func (m *Marks) OnlyInPlugins(id string) (starred, locked bool) {
	return m.stars.onlyInPlugin(id), m.locks.onlyInPlugin(id)
}

func (l markList) onlyInPlugin(id string) bool {
	_, own := l.own[id]
	_, marked := l.has(id)
	return marked && !own
}

// keep copies a plugin's marks, each with its time if it has one. It fails if the list is incomplete.
func (l markList) keep(incomplete error, ids []string) error {
	for _, id := range ids {
		if at, marked := l.has(id); marked {
			l.own[id] = cmp.Or(at, time.Now().UnixMilli())
		}
	}
	return incomplete
}

// SetFavorite stars conversations or takes their stars away.
func (f MarkFiles) SetFavorite(ids []string, favorite bool) error {
	return f.edit(func(m *Marks) error { return m.stars.change(m.FavoritesErr, ids, favorite) })
}

// SetLocked locks or unlocks conversations.
func (f MarkFiles) SetLocked(ids []string, locked bool) error {
	return f.edit(func(m *Marks) error { return m.locks.change(m.LocksErr, ids, locked) })
}

// KeepFavorites copies these conversations' stars from the forge's file into Keeper's.
func (f MarkFiles) KeepFavorites(ids []string) error {
	return f.edit(func(m *Marks) error { return m.stars.keep(m.FavoritesErr, ids) })
}

// KeepLocks copies these conversations' locks from session-tools' file into Keeper's.
func (f MarkFiles) KeepLocks(ids []string) error {
	return f.edit(func(m *Marks) error { return m.locks.keep(m.LocksErr, ids) })
}

// change can add a mark while a plugin's file is unreadable, but cannot tell then whether one is really gone.
func (l markList) change(incomplete error, ids []string, marked bool) error {
	if !marked && incomplete != nil {
		return incomplete
	}
	for _, id := range ids {
		if _, already := l.own[id]; marked && !already {
			l.own[id] = time.Now().UnixMilli()
		} else if !marked {
			delete(l.own, id)
			if at, inPlugin := l.plugins[layout.Bare(id)]; inPlugin {
				l.removed[id] = at
			}
		}
	}
	return nil
}

// edit saves what edit makes of the marks, unless it fails.
func (f MarkFiles) edit(edit func(*Marks) error) error {
	return WithMarksLock(f.Home, func() error {
		m := f.Read()
		if err := cmp.Or(m.LabelsErr, edit(m)); err != nil {
			return err
		}
		maps.DeleteFunc(m.labels, func(_ string, labels label.Labels) bool { return labels.IsEmpty() })
		return editDocument(f.Home.Writer, MarksPath(f.Home), map[string]any{
			"favorites": m.stars.own, "unstarredInForge": m.stars.removed, "locked": m.locks.own, "unlockedInSessionTools": m.locks.removed,
			"labels": m.labels,
		})
	})
}
