package backup

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Set is the folder of one home's backups. Only that home writes to it, so several may share a drive or a synced folder.
type Set string

// SetIn gives the Set of the home with this key.
func SetIn(folder, key string) Set { return Set(filepath.Join(folder, setPrefix+key)) }

// Exists is false once its drive has gone, even if the place where that was mounted is still there.
func (s Set) Exists() bool { return fsx.Exists(s.join(recordsFolder)) }

// Latest is the plain copy of the newest backup.
func (s Set) Latest() string { return s.join(latestFolder) }

func (s Set) join(name string) string { return filepath.Join(string(s), filepath.FromSlash(name)) }

// reach gives a file's path unless a link leads there, or it is a pipe or the like. Unlike fsx.Confine it takes an
// irregular file, which is how Windows may show one that a sync tool manages.
func (s Set) reach(name string) (string, error) {
	if !fsx.IsPlain(name) || !fsx.FitsHere(name) {
		return "", wording.New("path-outside", "path", name, "root", string(s))
	}
	at, steps := string(s), strings.Split(name, "/")
	for i, step := range steps {
		at = filepath.Join(at, step)
		info, err := os.Lstat(at)
		switch {
		case err != nil:
			return s.join(name), nil
		case fsx.IsLinkMode(info.Mode()) && i < len(steps)-1, info.Mode()&fs.ModeSymlink != 0:
			return "", wording.New("path-is-link", "path", at)
		case info.Mode().Type()&^(fs.ModeDir|fs.ModeIrregular) != 0:
			return "", wording.New("not-a-file", "path", at)
		}
	}
	return at, nil
}

// names lists the files of one of its folders that Keeper may have written.
func (s Set) names(folder string, ours func(name string) bool) (names []string, err error) {
	dir, err := s.reach(folder)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if ours(entry.Name()) && !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return names, err
}

// Records gives its backups, the newest first. Those that cannot be read come last.
func (s Set) Records() (records []*Record, err error) {
	names, err := s.names(recordsFolder, recordName().MatchString)
	for _, name := range names {
		if record := s.readRecord(strings.TrimSuffix(name, ".json")); record != nil {
			records = append(records, record)
		}
	}
	slices.SortFunc(records, func(a, b *Record) int { return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(b.ID, a.ID)) })
	return records, err
}

// readRecord gives nil for one that has just been removed.
func (s Set) readRecord(id string) *Record {
	record, file := &Record{}, sealed{}
	at, err := s.reach(recordFile(id))
	if err == nil {
		var text []byte
		if text, err = fsx.ReadVersioned(at, formatVersion, &file); text == nil && err == nil {
			return nil
		}
	}
	if !fsx.IsUnreadable(err) && !errors.Is(err, fsx.ErrTooNew) &&
		(err != nil || file.Format != formatName || file.Version < 1 || file.SHA256 != sealOf(file.Backup) || json.Unmarshal(file.Backup, record) != nil || record.ID != id) {
		err = ErrDamaged.New("path", s.join(recordFile(id)))
	}
	if err != nil {
		named, _ := time.ParseInLocation(idTime, id[:len(idTime)], time.Local)
		record = &Record{ID: id, At: named.UnixMilli(), Err: err}
	}
	record.Set = s
	return record
}

// isLost tells a backup that is damaged from one that cannot be read just now, or by this Keeper.
func isLost(err error) bool { return errors.Is(err, ErrDamaged) || errors.Is(err, errMissing) }

// Sets finds the backups in a folder, which may also be one Set or its latest/.
func Sets(folder string) (sets []Set, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrAway.New("path", folder)
	}
	for _, entry := range entries {
		if set := Set(filepath.Join(folder, entry.Name())); strings.HasPrefix(entry.Name(), setPrefix) && entry.IsDir() && set.Exists() {
			sets = append(sets, set)
		}
	}
	if filepath.Base(folder) == latestFolder && len(sets) == 0 {
		folder = filepath.Dir(folder)
	}
	if own, _ := Set(folder).names(recordsFolder, recordName().MatchString); len(own) > 0 {
		sets = append(sets, Set(folder))
	}
	return sets, err
}

// All gives the backups of every home in a folder, the newest first.
func All(folder string) (all []*Record, err error) {
	sets, err := Sets(folder)
	all, failure := RecordsOf(sets)
	return all, cmp.Or(err, failure)
}

// RecordsOf gives the backups of several Sets, the newest first. Whatever its clock said, none comes before a later one
// of its own Set.
func RecordsOf(sets []Set) (all []*Record, err error) {
	times := map[*Record]int64{}
	for _, set := range sets {
		records, failure := set.Records()
		for i, record := range records {
			if times[record] = record.At; i > 0 && record.Err == nil {
				times[record] = min(record.At, times[records[i-1]])
			}
		}
		all, err = append(all, records...), cmp.Or(err, failure)
	}
	slices.SortStableFunc(all, func(a, b *Record) int { return cmp.Compare(times[b], times[a]) })
	return all, err
}

// Open opens the backup with exactly this id.
func Open(folder, id string) (*Backup, error) {
	sets, err := Sets(folder)
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		if opened, err := set.Open(id); opened != nil || err != nil {
			return opened, err
		}
	}
	return nil, wording.New("backup-not-found", "backup", id, "path", folder)
}

// Open gives nil if the Set has no such backup.
func (s Set) Open(id string) (*Backup, error) {
	if !recordName().MatchString(id + ".json") {
		return nil, nil
	}
	if record := s.readRecord(id); record != nil {
		return record.Open()
	}
	return nil, nil
}
