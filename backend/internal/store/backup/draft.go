package backup

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// copiers lets one file be read while others are being synced. Fewer than manyFiles are copied one by one.
	copiers   = 6
	manyFiles = 32
)

// Source is a file of the home.
type Source struct {
	// Path is its place in the home, and From where it is read.
	Path, From string
	// IsLog ends its copy at a whole frame.
	IsLog bool
}

// Draft is a backup that is being taken. The caller keeps other writers out of the Set.
type Draft struct {
	Backup
	// Before is the newest backup that can be read. It is empty if there is none.
	Before *Backup
	// Recheck reads every copy back, and replaces those that are damaged.
	Recheck bool

	// Added is what the Set has grown by.
	Added int64
	// Unread says why a file could not be read. The backup has its earlier copy, if there is one.
	Unread []error
	// Found are the new places of files that were in the way, and that Keeper did not write.
	Found []string
	// Aside are the new paths that latest/ lacks, because not every drive can hold their names.
	Aside []string

	writer fsx.Writer
	mutex  sync.Mutex
	// leftOver has the paths in latest/ that a backup which was cut short may have written.
	leftOver map[string]bool
	// retired has the copies that were in earlier/ at the start.
	retired map[string]bool
	// copyUnfinished says that a file's copy was begun, and could not be finished.
	copyUnfinished bool
}

// unfinished is there while latest/ may differ from the newest backup.
type unfinished struct {
	Version int      `json:"version"`
	Paths   []string `json:"paths"`
}

// Begin starts a backup, and makes the Set if it is new.
func (s Set) Begin(writer fsx.Writer, home, machine string, now time.Time) (*Draft, error) {
	record := &Record{ID: now.Format(idTime) + "-" + uuid.NewString()[:8], Number: 1, At: now.UnixMilli(), Home: home, Machine: machine, Set: s}
	d := &Draft{writer: writer, Backup: Backup{record, map[string]File{}, map[string]Conversation{}}, Before: &Backup{Record: &Record{}}, leftOver: map[string]bool{}}
	if fsx.IsLink(string(s)) {
		return nil, wording.New("path-is-link", "path", string(s))
	}
	records, err := s.Records()
	if err != nil {
		return nil, err
	}
	for _, earlier := range records {
		d.Number = max(d.Number, earlier.Number+1)
		if err = earlier.Err; d.Before.ID == "" && !earlier.Partial {
			var opened *Backup
			opened, err = earlier.Open()
			d.Before = cmp.Or(opened, d.Before)
		}
		// Going on would take that backup's files for nobody's.
		if err != nil && !isLost(err) {
			return nil, err
		}
	}
	// Taking an error of the drive for an answer would overwrite a copy that is needed.
	retired, err := s.names(earlierFolder, earlierName().MatchString)
	if err != nil {
		return nil, err
	}
	d.retired = make(map[string]bool, len(retired))
	for _, name := range retired {
		d.retired[path.Join(earlierFolder, name)] = true
	}
	var left unfinished
	if at, err := s.reach(unfinishedFile); err == nil {
		_, _ = fsx.ReadJSON(at, &left)
	}
	for _, name := range left.Paths {
		if fsx.FitsAnyDrive(name) && name != "." {
			d.leftOver[name] = true
		}
	}
	if fsx.IsAbsent(s.join(readmeFile)) {
		err = writer.WriteFile(s.join(readmeFile), []byte(readme))
	}
	return d, cmp.Or(err, writer.MkdirAll(s.join(recordsFolder)))
}

// Take copies what is new. Files of the backup before stay in this one if they lie in a folder that could not be listed.
func (d *Draft) Take(ctx context.Context, sources []Source, unlisted []string, progress func(done, total int)) error {
	changed, gone := d.compare(ctx, sources, unlisted)
	if err := ctx.Err(); err != nil || len(changed)+len(gone)+len(d.leftOver) == 0 {
		return err
	}
	if err := d.prepare(ctx, changed, gone); err != nil {
		return d.explain(err)
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(min(copiers, 1+len(changed)/manyFiles*copiers))
	done := 0
	for _, one := range changed {
		workers.Go(func() error {
			err := ctx.Err()
			if err == nil {
				err = d.take(ctx, one)
			}
			d.locked(func() {
				done++
				progress(done, len(changed))
			})
			return err
		})
	}
	return d.explain(workers.Wait())
}

// compare enters the files that are as they were, and gives the others and the paths that are no longer wanted.
func (d *Draft) compare(ctx context.Context, sources []Source, unlisted []string) (changed []*copier, gone []string) {
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Path, b.Path) })
	all, folded, wanted := make([]*copier, len(sources)), map[string]bool{}, map[string]bool{}
	for i, source := range sources {
		lower := strings.ToLower(source.Path)
		all[i] = &copier{Draft: d, Source: source, aside: folded[lower] || !fsx.FitsAnyDrive(source.Path)}
		folded[lower], wanted[source.Path] = true, !all[i].aside
		all[i].old, all[i].hasOld = d.Before.File[source.Path]
	}
	same := make([]bool, len(all))
	_ = fsx.OnAllCores(ctx, len(all), func(i int) { same[i] = all[i].isUnchanged() })
	for i, one := range all {
		if same[i] {
			d.File[one.Path] = one.old
		} else {
			changed = append(changed, one)
		}
	}
	unwanted := maps.Clone(d.leftOver)
	for name, old := range d.Before.File {
		if slices.ContainsFunc(unlisted, func(folder string) bool { return strings.HasPrefix(name, folder+"/") }) {
			d.File[name], wanted[name] = old, true
		} else if !old.Aside {
			unwanted[name] = true
		}
	}
	return changed, slices.DeleteFunc(slices.Sorted(maps.Keys(unwanted)), func(name string) bool { return wanted[name] })
}

// prepare makes room in latest/ for the files that have changed.
func (d *Draft) prepare(ctx context.Context, changed []*copier, gone []string) error {
	paths, folders := maps.Clone(d.leftOver), map[string]bool{earlierFolder: true}
	for name := range d.leftOver {
		folders[path.Join(latestFolder, path.Dir(name))] = true
	}
	for folder := range folders {
		if dir, err := d.Set.reach(folder); err == nil {
			_ = d.writer.Sweep(dir)
		}
	}
	// What has gone leaves first: DSH does not start from a copy that has a moved conversation in both its places.
	for i, name := range gone {
		err := ctx.Err()
		if i == 0 {
			err = d.announce(paths)
		}
		if err == nil {
			err = d.retire(name)
		}
		if err != nil {
			return err
		}
	}
	for _, one := range changed {
		if one.aside && !one.old.Aside {
			d.Aside = append(d.Aside, one.Path)
		}
		if one.aside {
			continue
		}
		if err := d.clearTheWay(one); err != nil {
			return err
		}
		paths[one.Path] = true
	}
	return d.announce(paths)
}

// announce notes the paths that are about to be written, so that the next backup knows them as Keeper's if this one stops.
func (d *Draft) announce(paths map[string]bool) error {
	at, err := d.Set.reach(unfinishedFile)
	if err != nil {
		return err
	}
	return d.writer.WriteJSON(at, unfinished{formatVersion, slices.Sorted(maps.Keys(paths))})
}

// clearTheWay moves aside a file that no backup explains: the user's own, or that of a backup whose record is lost.
func (d *Draft) clearTheWay(one *copier) error {
	name := path.Join(latestFolder, one.Path)
	at := d.Set.join(name)
	if d.leftOver[one.Path] || d.isInLatest(one.Path) || fsx.IsAbsent(at) {
		return nil
	}
	found, err := d.Set.reach(path.Join(foundFolder, d.ID, one.Path))
	if _, linked := d.Set.reach(name); err != nil || linked != nil {
		return cmp.Or(err, linked)
	}
	d.Found = append(d.Found, found)
	return d.writer.Move(at, found)
}

// isInLatest says that the backup before has this path, and that its copy has not gone to earlier/.
func (d *Draft) isInLatest(name string) bool {
	old, had := d.Before.File[name]
	return had && !old.Aside && (len(d.retired) == 0 || !d.retired[old.earlier()])
}

// retire takes a file out of latest/, with the folders that it leaves empty.
func (d *Draft) retire(name string) error {
	at, err := d.Set.reach(path.Join(latestFolder, name))
	if err != nil {
		return err
	}
	if d.isInLatest(name) && !fsx.IsAbsent(at) {
		var kept string
		if kept, err = d.Set.reach(d.Before.File[name].earlier()); err == nil {
			err = d.writer.Move(at, kept)
		}
	} else if d.leftOver[name] {
		err = d.writer.Remove(at)
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if dir := d.Set.join(path.Join(latestFolder, folder)); fsx.IsEmpty(dir) {
			_ = d.writer.Remove(dir)
		}
	}
	return err
}

func (d *Draft) locked(work func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	work()
}

// explain names the cause as the user knows it. A drive that is pulled out gives any error at all.
func (d *Draft) explain(err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return err
	case !d.Set.Exists():
		return ErrAway.New("path", string(d.Set))
	case errors.Is(wording.Of(err), wording.ErrDiskFull):
		return wording.New("backup-full", "path", string(d.Set))
	}
	return err
}

// Commit makes it a backup.
func (d *Draft) Commit() error {
	d.Needs = map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(d.Conversation)) {
		for _, earlier := range d.Conversation[id].BetterIn {
			d.Needs[earlier] = append(d.Needs[earlier], id)
		}
	}
	if !d.Set.Exists() {
		return ErrAway.New("path", string(d.Set))
	}
	var added int64
	var err error
	if before := d.Before; before.ID != "" && maps.Equal(d.File, before.File) && reflect.DeepEqual(d.Conversation, before.Conversation) {
		d.Conversations, d.Files, d.Bytes, d.Lists = before.Conversations, before.Files, before.Bytes, before.Lists
	} else {
		added, err = d.writeLists(d.writer)
	}
	if err == nil {
		err = d.save(d.writer)
	}
	if err != nil {
		return d.explain(err)
	}
	d.Added += added + fsx.StampOf(d.Set.join(recordFile(d.ID))).Size
	// If it stays, the next backup looks at those paths once more.
	if !d.copyUnfinished {
		_ = d.writer.Remove(d.Set.join(unfinishedFile))
	}
	return nil
}
