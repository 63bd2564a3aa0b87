package change

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Each guard gives the reason to refuse, or nil. None touches the disk unless it says so.

// GuardRegistry refuses while the registry cannot be read or is not Keeper's to edit.
func (s *State) GuardRegistry() error { return cmp.Or(s.RegistryErr, s.Registry.Editable()) }

// GuardStore refuses while the logs are not where DSH keeps conversations.
func (s *State) GuardStore() error {
	if s.Segments {
		return wording.New("store-sqlite", "path", s.Home.Segments())
	}
	return nil
}

// GuardListed refuses to bring a conversation in while the same id could lie in a folder that cannot be listed.
func (s *State) GuardListed() error {
	if !fsx.Exists(s.Home.Sessions()) {
		return nil
	}
	return s.ListErr
}

// GuardFinished refuses anything that an interrupted change still involves.
func (s *State) GuardFinished(names ...string) error {
	for _, name := range names {
		if s.Unfinished[name] {
			return wording.New("still-unsettled")
		}
	}
	return nil
}

// GuardQuiet refuses a conversation that DSH is working in, or that Keeper does not understand well enough to change.
func (s *State) GuardQuiet(c *catalog.Conversation) error {
	if err := cmp.Or(s.GuardStore(), s.ScheduleErr, s.GuardFinished(c.ID)); err != nil {
		return err
	}
	if kin := c.Kin(func(kin *catalog.Conversation) bool { return kin.Running }); kin != nil {
		if kin == c {
			return Busy(c)
		}
		return aboutKin("running", c, kin)
	}
	for _, member := range c.Family() {
		if task, scheduled := s.Schedules[member.ID]; scheduled && !task.Paused {
			return wording.New("scheduled", "task", task.Title)
		}
		if member.TooNew() {
			return member.Fault.Why
		}
	}
	return nil
}

// Busy names what DSH is doing in a conversation.
func Busy(c *catalog.Conversation) error {
	if len(c.Doing) > 0 {
		return &bridge.BusyError{ID: c.ID, Doing: c.Doing}
	}
	return wording.New("running")
}

// GuardFavorite refuses a favourite, its subagents and its parents.
func (s *State) GuardFavorite(c *catalog.Conversation) error {
	if kin := c.Kin(func(kin *catalog.Conversation) bool { return kin.Favorite }); kin != nil {
		return aboutKin("favorite", c, kin)
	}
	return s.Marks.FavoritesErr
}

// GuardArchive holds every reason not to archive a conversation, except those that need its log read.
func (s *State) GuardArchive(c *catalog.Conversation) error {
	return cmp.Or(s.GuardRegistry(), s.GuardQuiet(c))
}

// GuardUnarchive holds every reason not to unarchive a conversation.
func (s *State) GuardUnarchive(c *catalog.Conversation) error {
	return cmp.Or(s.GuardRegistry(), s.GuardFinished(c.ID))
}

// GuardSnapshots holds every reason not to remove a conversation's snapshots, except where their folder lies.
func (s *State) GuardSnapshots(c *catalog.Conversation) error {
	return cmp.Or(s.GuardFavorite(c), s.GuardQuiet(c))
}

// GuardDelete holds every reason not to delete a conversation, except where its folders lie.
func (s *State) GuardDelete(c *catalog.Conversation) error {
	return cmp.Or(s.GuardFavorite(c), s.GuardMove(c), s.guardPaused(c))
}

// guardPaused refuses to strand a paused task, which keeps its conversation and could never resume.
func (s *State) guardPaused(c *catalog.Conversation) error {
	for _, member := range c.Family() {
		if task := s.Schedules[member.ID]; task.Paused {
			return wording.New("scheduled-paused", "task", task.Title)
		}
	}
	return nil
}

// GuardMove holds every reason not to take a conversation out of its place.
func (s *State) GuardMove(c *catalog.Conversation) error {
	if kin := c.Kin(func(kin *catalog.Conversation) bool { return kin.Locked }); kin != nil {
		return aboutKin("locked", c, kin)
	}
	return cmp.Or(s.Marks.LocksErr, s.guardUnreadMarks(c), s.GuardRegistry(), s.GuardQuiet(c))
}

// guardUnreadMarks refuses beside a marked conversation that cannot be opened, which may be this one's subagent.
func (s *State) guardUnreadMarks(c *catalog.Conversation) error {
	for _, other := range s.UnreadMarked {
		if filepath.Dir(other.Dir) == filepath.Dir(c.Dir) {
			return wording.New("kin-unknown", "name", other.Label()).Because(other.Fault.Why)
		}
	}
	return nil
}

func aboutKin(code string, c, kin *catalog.Conversation) error {
	if kin == c {
		return wording.New(code)
	}
	return wording.New(code+"-kin", "name", kin.Label())
}

// GuardEntry holds every reason not to destroy an entry of Keeper's bin, or send it on. It reads the queue.
func (s *State) GuardEntry(entry *bin.Entry) error {
	queue, err := s.Queue()
	if err == nil && (queue.Has(Restore, entry.Entry) || queue.Has(Restore, entry.ID)) {
		err = wording.New("restore-waits")
	}
	return cmp.Or(s.GuardFinished(filepath.Base(entry.Dir)), err, s.GuardSetAside(entry))
}

// GuardSetAside refuses to take away the only copy of a starred or locked conversation, which a repair put in the bin.
func (s *State) GuardSetAside(entry *bin.Entry) error {
	if entry.Kind != bin.Repair || s.Find(entry.ID) != nil {
		return nil
	}
	if _, starred := s.Marks.Favorite(entry.ID); starred || s.Marks.Locked(entry.ID) {
		return wording.New("set-aside-marked")
	}
	return cmp.Or(s.Marks.FavoritesErr, s.Marks.LocksErr)
}

// GuardPath looks at the disk, and refuses a path that is not plainly below sessions/.
func (s *State) GuardPath(path string) error { return fsx.Confine(s.Home.Sessions(), path) }

// RealFolder looks at the disk, and gives a folder's path as DSH's registry spells it.
func RealFolder(folder string) (string, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !filepath.IsAbs(folder) {
		return "", wording.New("no-such-folder", "path", folder)
	}
	return fsx.RealPath(folder)
}

// Relative gives a path inside the home as steps and manifests spell it.
func (s *State) Relative(path string) string {
	relative, _ := filepath.Rel(s.Home.Dir, path)
	return filepath.ToSlash(relative)
}

// activeSince asks the logs, because DSH's cache hears only of its own input box, and not even of that before a kill.
func (s *State) activeSince(ctx context.Context, c *catalog.Conversation, since time.Time) bool {
	return slices.ContainsFunc(append(c.Owners(), c), func(kin *catalog.Conversation) bool {
		if kin.Stamp.Time().Before(since) {
			return false
		}
		summary, _ := s.Summary(ctx, kin)
		return max(summary.ActiveAt, summary.LastPromptAt) > since.UnixMilli()
	})
}

// GuardIdle refuses a conversation that does not pass a threshold, if there is one. It may read the log.
func (s *State) GuardIdle(ctx context.Context, c *catalog.Conversation, idleMs int64) error {
	idle := time.Duration(idleMs) * time.Millisecond
	switch {
	case idle == 0 || c.IdleOver(idle, s.Now) && !s.activeSince(ctx, c, s.Now.Add(-idle)):
		return nil
	case c.IdleSince() == 0:
		return wording.New("idle-unknown")
	}
	return wording.New("not-idle")
}
