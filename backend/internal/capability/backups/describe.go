package backups

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/wording"
)

const (
	errKeepsSound  wording.Kind = "backup-keeps-sound"
	errKeepsLonger wording.Kind = "backup-keeps-longer"
)

// describer enters the home's conversations in a Draft, and finds those that have come to harm since the backup before.
type describer struct {
	*change.State
	Draft    *backup.Draft
	listings map[string][]projcache.Copy
}

// readListings reads only the cache records that may have changed. Without one, DSH finds the title on opening.
func (d *describer) readListings() {
	wanted := map[string]bool{}
	for _, c := range d.Conversations {
		before := d.Draft.Before.Conversation[c.ID]
		log := d.Draft.Before.File[before.Log]
		isSame := before.Listing != nil && before.Title == c.Title && c.Stamp == fsx.Stamp{Size: log.SourceBytes, Modified: log.Modified}
		if !isSame && len(d.Records[c.ID]) > 0 {
			wanted[c.ID] = true
		}
	}
	if len(wanted) > 0 {
		d.listings, _ = projcache.CopyOut(d.Home, wanted)
	}
}

func (d *describer) describeAll(ctx context.Context) (notes []*wording.Reason, err error) {
	places := map[string]int{}
	for _, workspace := range d.Registry.Workspaces {
		for at, id := range workspace.SessionIDs {
			places[id] = len(workspace.SessionIDs) - at
		}
	}
	described, harm := make([]backup.Conversation, len(d.Conversations)), make([]*wording.Reason, len(d.Conversations))
	if err := fsx.OnAllCores(ctx, len(described), func(i int) {
		c := d.Conversations[i]
		described[i] = d.describe(c, places[c.ID])
		harm[i] = d.judge(ctx, c, &described[i])
	}); err != nil {
		return nil, err
	}
	for i, c := range described {
		if _, taken := d.Draft.File[c.Log]; taken {
			d.Draft.Conversation[c.ID] = c
		}
		if harm[i] != nil {
			notes = append(notes, harm[i])
		}
	}
	gone := 0
	for id, before := range d.Draft.Before.Conversation {
		_, stays := d.Draft.Conversation[id]
		if _, isKept := d.Draft.File[before.Log]; isKept && !stays {
			d.Draft.Conversation[id] = before
		} else if !stays && before.Root == "" {
			gone++
		}
	}
	if gone > 0 {
		notes = append(notes, wording.New("backup-gone", "count", strconv.Itoa(gone)))
	}
	return notes, nil
}

// describe takes from the backup before what the home can no longer say.
func (d *describer) describe(c *catalog.Conversation, fromEnd int) backup.Conversation {
	before := d.Draft.Before.Conversation[c.ID]
	now := before
	now.ID, now.Log, now.Title = c.ID, d.Relative(c.Log), cmp.Or(c.Title, before.Title)
	if c.Header.ID != "" {
		now.Cwd, now.Subagent, now.ActiveAt, now.Root = c.Header.Cwd, c.IsSubagent(), c.LastActivityAt(), ""
		if !c.IsOrphan() && c.Root() != c {
			now.Root = c.Root().ID
		}
	}
	if d.RegistryErr == nil {
		if now.Archived, now.Pinned, now.FromEnd, now.Workspace = c.Archived, c.Pinned, fromEnd, ""; c.Workspace != nil {
			now.Workspace = c.Workspace.Title
		}
	}
	now.Favorite = c.Favorite || before.Favorite && d.Marks.FavoritesErr != nil
	now.Locked = c.Locked || before.Locked && d.Marks.LocksErr != nil
	if d.Marks.LabelsErr == nil {
		now.Labels = c.Labels
	}
	for _, record := range d.listings[c.ID] {
		if listing, ok := record.Adopt(d.Home, now.Cwd); ok {
			now.Listing = []projcache.Copy{listing}
		}
	}
	return now
}

// judge decodes a log only if it is new or has changed since the backup before. That one is then kept for as long as it
// has the last sound copy, or turns that the log has lost. It gives a sentence when that is news.
func (d *describer) judge(ctx context.Context, c *catalog.Conversation, now *backup.Conversation) *wording.Reason {
	earlier := d.Draft.Before
	before, hadIt := earlier.Conversation[c.ID]
	was, file := earlier.File[before.Log], d.Draft.File[now.Log]
	if hadIt && was.SHA256 == file.SHA256 || file.Path == "" || c.TooNew() {
		return nil
	}
	var log *backup.Log
	if earlier.ID != "" {
		log = d.read(ctx, c, *now)
	}
	now.Damaged = file.Misframed || c.Header.ID == "" || log != nil && log.Fault != nil
	isRewritten, hasBroken := was.Path != file.Path || was.Since != file.Since, now.Damaged && !before.Damaged
	// A repair may number the turns anew, and its original is in the bin.
	isRepaired := before.Damaged && !now.Damaged
	candidates := now.BetterIn
	if hadIt && (hasBroken || isRewritten && !isRepaired) {
		candidates = append(slices.Clone(candidates), earlier.ID)
	}
	var note wording.Kind
	if now.BetterIn = nil; hasBroken {
		note = "backup-takes-damaged"
	}
	for _, id := range candidates {
		var why wording.Kind
		switch kept, err := d.keptIn(ctx, id, c.ID); {
		case kept == nil && err == nil:
			continue
		case err != nil || log == nil:
			// What cannot be weighed just now stays, with no claim.
			why = note
		case now.Damaged && kept.IsSound():
			why = errKeepsSound
		case log.Lacks(kept) > 0:
			why = errKeepsLonger
		default:
			continue
		}
		if now.BetterIn = append(now.BetterIn, id); id == earlier.ID {
			note = why
		}
	}
	if note == "" {
		return nil
	}
	return note.New("name", c.Label(), "backup", earlier.ID)
}

// read spares the drive, unless the home's log has been moved or locked since it was copied. It may give nil.
func (d *describer) read(ctx context.Context, c *catalog.Conversation, now backup.Conversation) *backup.Log {
	log, err := backup.ReadLog(ctx, c.Log, d.Upgraded)
	if err != nil {
		log, err = d.Draft.ReadLog(ctx, now, d.Upgraded, nil)
	}
	if err != nil {
		return nil
	}
	return log
}

// keptIn reads a backup's copy of a log. It gives nil if that backup, or its copy, has gone.
func (d *describer) keptIn(ctx context.Context, backupID, id string) (*backup.Log, error) {
	earlier := d.Draft.Before
	if backupID != earlier.ID {
		var err error
		if earlier, err = d.Draft.Set.Open(backupID); earlier == nil {
			return nil, err
		}
	}
	c, found := earlier.Conversation[id]
	if !found {
		return nil, nil
	}
	return earlier.ReadLog(ctx, c, d.Upgraded, nil)
}
