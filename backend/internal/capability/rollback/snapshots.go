package rollback

import (
	"cmp"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/store/snapshot"
)

// recordsByFile holds the records that no step has claimed yet, by file.
type recordsByFile map[string][]*snapshot.Record

func groupByFile(records []*snapshot.Record) recordsByFile {
	all := recordsByFile{}
	for _, record := range records {
		key := filecalls.Key(record.Path)
		all[key] = append(all[key], record)
	}
	return all
}

// attachSnapshots gives each step its record, and adds steps for the changes that only the bridge saw.
func (l *conversationLog) attachSnapshots(view *catalog.View) error {
	records, err := snapshot.Read(l.of.Snapshots())
	own, fromParents := groupByFile(records), groupByFile(l.parentsRecords(view))
	var kept []*step
	covered := map[filecalls.Call][]string{}
	for _, s := range l.steps {
		key := filecalls.Key(s.Path)
		// A patch may change one file twice, and has one record for both.
		if slices.Contains(covered[s.Call], key) {
			continue
		}
		if s.record = own.claim(s); s.record == nil && s.inherited {
			s.record = fromParents.claim(s)
		}
		if s.record != nil && s.record.CallID != "" && s.Tool == "apply_patch" {
			covered[s.Call] = append(covered[s.Call], key)
		}
		kept = append(kept, s)
	}
	for _, record := range records {
		if record.CallID != "" && record.Path != "" && record.Before != record.After &&
			slices.Contains(own[filecalls.Key(record.Path)], record) {
			kept = append(kept, l.unlogged(record))
		}
	}
	l.steps = kept
	return err
}

// parentsRecords are those of the conversations that a fork descends from, which made its inherited calls.
func (l *conversationLog) parentsRecords(view *catalog.View) []*snapshot.Record {
	if l.of.IsSubagent() {
		return nil
	}
	var records []*snapshot.Record
	seen, oldest := map[*catalog.Conversation]bool{l.of: true}, l.of
	for c := view.Find(l.of.Header.Parent); c != nil && !seen[c]; c = view.Find(c.Header.Parent) {
		found, _ := snapshot.Read(c.Snapshots())
		records, seen[c], oldest = append(records, found...), true, c
	}
	if !oldest.IsFork() {
		return records
	}
	// DSH 0.2 may name no parent. A record is then known by its call's id together with its time.
	type callKey struct {
		id   string
		time int64
	}
	inherited := map[callKey]bool{}
	for _, s := range l.steps {
		if s.inherited {
			inherited[callKey{s.ID, s.Time}], inherited[callKey{"", s.Time}] = true, true
		}
	}
	for _, c := range view.Conversations {
		if len(inherited) > 0 && c.HasSnapshots && !seen[c] && c.Header.CreatedAt <= oldest.Header.CreatedAt {
			found, _ := snapshot.Read(c.Snapshots())
			records = append(records, slices.DeleteFunc(found, func(r *snapshot.Record) bool { return !inherited[callKey{r.CallID, r.Time}] })...)
		}
	}
	return records
}

// claim removes and returns a step's record: the bridge's if there is one, or else the forge's.
func (all recordsByFile) claim(s *step) *snapshot.Record {
	// A migration numbers events anew and keeps their times. Some models give many calls the same id.
	tests := []func(*snapshot.Record) bool{
		func(r *snapshot.Record) bool { return r.CallID == s.ID && r.Time == s.Time && !r.Failed },
		func(r *snapshot.Record) bool { return r.CallID == s.ID && r.Turn == s.Turn && !r.Failed },
		func(r *snapshot.Record) bool { return isForgesOf(r, s) && r.Time == s.Time && r.Seq == s.Seq },
		func(r *snapshot.Record) bool { return isForgesOf(r, s) && r.Time == s.Time },
		func(r *snapshot.Record) bool { return isForgesOf(r, s) && r.Seq == s.Seq },
		// A repair may have numbered the turns anew.
		func(r *snapshot.Record) bool {
			return r.CallID == "" && r.Time == s.Time && cmp.Or(r.Tool, s.Tool) == s.Tool
		},
	}
	key := filecalls.Key(s.Path)
	for _, test := range tests {
		if at := slices.IndexFunc(all[key], test); at >= 0 {
			record := all[key][at]
			all[key] = slices.Delete(all[key], at, at+1)
			return record
		}
	}
	return nil
}

func isForgesOf(r *snapshot.Record, s *step) bool {
	return r.CallID == "" && r.Turn == s.Turn && cmp.Or(r.Tool, s.Tool) == s.Tool
}

// unlogged is a change with no successful result in the log: DSH was stopped in the middle, or the tool is a plugin's.
func (l *conversationLog) unlogged(r *snapshot.Record) *step {
	change := filecalls.Change{Path: r.Path, Kind: filecalls.Overwritten, Reread: true}
	change.Call = filecalls.Call{Turn: r.Turn, Seq: r.Seq, Time: r.Time, ID: r.CallID, Tool: r.Tool}
	if r.Before.Absent {
		change.Kind = filecalls.Created
	}
	return &step{Change: change, by: l.of, order: r.Time, record: r, unlogged: true}
}
