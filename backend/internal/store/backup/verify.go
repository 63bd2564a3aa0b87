package backup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Problem is a file of a Set that cannot be read back as it was written.
type Problem struct {
	Path string
	Why  *wording.Reason
	// Backups are the ids of those that need it.
	Backups []string
}

// state is one length of a copy, with the lists that name it.
type state struct {
	File
	lists []string
}

type verifier struct {
	Set
	// backupsOf goes by list, and states by copy.
	backupsOf map[string][]string
	states    map[string][]*state

	mutex    sync.Mutex
	problems map[string]*Problem
}

// Verify reads back all of every backup, and each copy once. It gives the number of files that it read.
func (s Set) Verify(ctx context.Context, progress func(done, total int)) (problems []Problem, files int, err error) {
	records, err := s.Records()
	if err != nil {
		return nil, 0, err
	}
	v := &verifier{Set: s, backupsOf: map[string][]string{}, states: map[string][]*state{}, problems: map[string]*Problem{}}
	for _, record := range records {
		if ctx.Err() == nil {
			v.add(record)
		}
	}
	copies, done := slices.Collect(maps.Values(v.states)), 0
	if err := fsx.OnAllCores(ctx, len(copies), func(i int) {
		v.readBack(ctx, copies[i])
		v.mutex.Lock()
		defer v.mutex.Unlock()
		done++
		progress(done, len(copies))
	}); err != nil {
		return nil, 0, err
	}
	// One that cannot be read comes last, and may be the newest.
	if len(records) > 0 && records[len(records)-1].Err == nil {
		v.checkEnds(records[0])
	}
	if !s.Exists() {
		return nil, 0, ErrAway.New("path", string(s))
	}
	for _, path := range slices.Sorted(maps.Keys(v.problems)) {
		problem := *v.problems[path]
		slices.Sort(problem.Backups)
		// A backup that was taken meanwhile may have removed older ones.
		problem.Backups = slices.DeleteFunc(slices.Compact(problem.Backups), func(id string) bool { return fsx.IsAbsent(s.join(recordFile(id))) })
		if len(problem.Backups) > 0 {
			problems = append(problems, problem)
		}
	}
	return problems, len(copies), nil
}

func (v *verifier) report(err error, otherwise string, backups ...string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	why := wording.Of(err)
	path := cmp.Or(why.Values["path"], otherwise)
	if v.problems[path] == nil {
		v.problems[path] = &Problem{Path: path, Why: why}
	}
	v.problems[path].Backups = append(v.problems[path].Backups, backups...)
}

func (v *verifier) add(record *Record) {
	if _, err := record.Open(); err != nil {
		v.report(err, v.join(recordFile(record.ID)), record.ID)
		return
	}
	for _, name := range record.Lists {
		if v.backupsOf[name] = append(v.backupsOf[name], record.ID); len(v.backupsOf[name]) > 1 {
			continue
		}
		read, err := v.readList(name)
		if err != nil {
			v.report(err, v.join(listsFolder), record.ID)
		}
		for _, file := range read.Files {
			key := file.earlier()
			at := slices.IndexFunc(v.states[key], func(s *state) bool { return s.Bytes == file.Bytes && s.SHA256 == file.SHA256 })
			if at < 0 {
				at, v.states[key] = len(v.states[key]), append(v.states[key], &state{File: file})
			}
			v.states[key][at].lists = append(v.states[key][at].lists, name)
		}
	}
}

func (v *verifier) readBack(ctx context.Context, states []*state) {
	slices.SortFunc(states, func(a, b *state) int { return cmp.Compare(a.Bytes, b.Bytes) })
	copied, err := v.open(states[0].File)
	defer func() { _ = copied.Close() }()
	sum, read := sha256.New(), int64(0)
	for _, state := range states {
		if err == nil {
			var more int64
			more, err = pour(ctx, sum, io.LimitReader(copied, state.Bytes-read))
			read += more
		}
		fault := err
		if err == nil && (read != state.Bytes || hexOf(sum) != state.SHA256) {
			fault = ErrDamaged.New("path", copied.Name())
		}
		for _, name := range state.lists {
			if fault != nil && !errors.Is(fault, context.Canceled) {
				v.report(fault, v.join(state.latest()), v.backupsOf[name]...)
			}
		}
	}
}

// checkEnds finds what was added to a file in latest/, which spoils only a copy by hand.
func (v *verifier) checkEnds(newest *Record) {
	b, err := newest.Open()
	if err != nil {
		return
	}
	var longer []string
	for _, file := range b.File {
		if at := v.join(file.latest()); !file.Aside && fsx.StampOf(at).Size > file.Bytes {
			longer = append(longer, at)
		}
	}
	underWay := fsx.Exists(v.join(unfinishedFile))
	if records, _ := v.Records(); underWay || len(records) == 0 || records[0].ID != newest.ID {
		return
	}
	for _, at := range longer {
		v.report(ErrDamaged.New("path", at), at, newest.ID)
	}
}
