package backup

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"dsh-keeper/backend/internal/fsx"
)

// Retention says how many days, weeks and months keep their last backup, besides all backups of the last day.
// One with no backup does not count, so that a long absence or a wrong clock removes little.
type Retention struct{ Daily, Weekly, Monthly int }

// keeps takes records in their order.
func (r Retention) keeps(records []*Record, now time.Time) map[*Record]bool {
	kept := map[*Record]bool{}
	days, weeks, months := map[string]bool{}, map[string]bool{}, map[string]bool{}
	opens := func(periods map[string]bool, period string, limit int) bool {
		if periods[period] || len(periods) >= limit {
			return false
		}
		periods[period] = true
		return true
	}
	for i, record := range records {
		at := time.UnixMilli(record.At).In(now.Location())
		if kept[record] = now.Sub(at) < 24*time.Hour; !kept[record] {
			daily, weekly := opens(days, at.Format(time.DateOnly), r.Daily), opens(weeks, fmt.Sprint(at.ISOWeek()), r.Weekly)
			kept[record] = opens(months, at.Format("2006-01"), r.Monthly) || daily || weekly || i == 0
		}
	}
	return kept
}

// Prune removes the backups whose time is over, and then the copies that no other has. Of one that a kept backup Needs,
// those conversations stay. The caller keeps other writers out of the Set.
func (s Set) Prune(writer fsx.Writer, retention Retention, now time.Time) (removed []string, err error) {
	records, err := s.Records()
	whole := slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return r.Partial })
	kept := retention.keeps(whole, now)
	if err != nil || !slices.ContainsFunc(records, func(r *Record) bool { return !kept[r] }) {
		return nil, cmp.Or(err, s.sweep(writer))
	}
	// A damaged backup must not take the place of one that can be restored.
	copies := map[string][]string{}
	var unread error
	sound := slices.DeleteFunc(whole, func(r *Record) bool {
		failure := s.gather(r, copies)
		if !isLost(failure) {
			err = cmp.Or(err, failure)
		} else if kept[r] {
			unread = failure
		}
		return failure != nil
	})
	if err != nil {
		return nil, err
	}
	needed := map[string][]string{}
	for record, keep := range retention.keeps(sound, now) {
		if kept[record] = kept[record] || keep; kept[record] {
			for id, conversations := range record.Needs {
				needed[id] = append(needed[id], conversations...)
			}
		}
	}
	for _, record := range records {
		switch {
		case kept[record]:
		case needed[record.ID] != nil:
			err = record.trim(writer, needed[record.ID])
		default:
			if err = writer.RemoveAndSync(s.join(recordFile(record.ID))); err == nil {
				removed = append(removed, record.ID)
			}
		}
		if err != nil && !isLost(err) {
			return removed, err
		}
	}
	// A kept backup may become readable again, and nobody knows which copies it needs.
	if unread != nil {
		return removed, unread
	}
	return removed, s.collect(writer, copies)
}

// trim leaves these conversations with their kin, and all the attachments.
func (r *Record) trim(writer fsx.Writer, ids []string) error {
	b, err := r.Open()
	if err != nil {
		return err
	}
	before, folders := len(b.Conversation), map[string]bool{}
	for _, family := range b.Families() {
		stays := slices.ContainsFunc(family, func(c Conversation) bool { return slices.Contains(ids, c.ID) })
		for _, c := range family {
			if folders[path.Dir(c.Log)] = stays; !stays {
				delete(b.Conversation, c.ID)
			}
		}
	}
	if r.Partial && len(b.Conversation) == before {
		return nil
	}
	maps.DeleteFunc(b.File, func(name string, _ File) bool {
		return !folders[path.Dir(name)] && !strings.HasPrefix(name, "attachments/")
	})
	r.Partial, r.Needs = true, nil
	if _, err := b.writeLists(writer); err != nil {
		return err
	}
	return r.save(writer)
}

// gather notes, for each of a backup's lists, the names that its copies have or would have in earlier/.
func (s Set) gather(record *Record, copies map[string][]string) error {
	for _, name := range record.Lists {
		if _, known := copies[name]; known {
			continue
		}
		read, err := s.readList(name)
		if err != nil {
			return err
		}
		copies[name] = nil
		for _, file := range read.Files {
			copies[name] = append(copies[name], path.Base(file.earlier()))
		}
	}
	return record.Err
}

// collect removes the lists and earlier copies that no backup names.
func (s Set) collect(writer fsx.Writer, copies map[string][]string) error {
	records, err := s.Records()
	used := map[string]bool{}
	for _, record := range records {
		if failure := s.gather(record, copies); !isLost(failure) {
			err = cmp.Or(err, failure)
		}
		for _, name := range record.Lists {
			if !used[name] {
				for _, copied := range copies[name] {
					used[copied] = true
				}
			}
			used[name] = true
		}
	}
	if err != nil || len(records) == 0 {
		return err
	}
	for _, folder := range []string{earlierFolder, listsFolder} {
		names, failure := s.names(folder, func(name string) bool {
			return !used[name] && (earlierName().MatchString(name) || listName().MatchString(name))
		})
		for _, name := range names {
			failure = errors.Join(failure, writer.Remove(s.join(path.Join(folder, name))))
		}
		err = cmp.Or(err, failure)
	}
	return cmp.Or(err, s.sweep(writer))
}

// sweep removes what a stopped process was writing outside latest/.
func (s Set) sweep(writer fsx.Writer) error {
	folders := []string{string(s)}
	for _, name := range []string{recordsFolder, listsFolder} {
		if dir, err := s.reach(name); err == nil {
			folders = append(folders, dir)
		}
	}
	return writer.Sweep(folders...)
}
