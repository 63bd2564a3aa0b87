package index

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/fsx"
)

// update reads what is new in a log, or all of it, and stores the result where it can. It visits every block.
func (x *Index) update(ctx context.Context, log Log, visit func(*Block) bool) (*Record, error) {
	// The catalog may be behind, and another process ahead.
	log.Stamp = fsx.StampOf(log.Path)
	if record, _ := x.current(log, visit); record != nil {
		return record, nil
	}
	name := x.nameOf(log)
	path := filepath.Join(x.folder, name)
	next := newDraft(path)
	defer func() { next.discard() }()
	reading := pass{emit: func(block *Block) {
		if next.write(block); visit != nil && !visit(block) {
			visit = nil
		}
	}}
	var sound bool
	if reading.Record, sound = resumeStored(path, log, reading.emit); !sound {
		next.discard()
		next = newDraft(path)
	}
	if err := reading.run(ctx, log); err != nil {
		if ctx.Err() == nil {
			x.known.Store(name, cacheEntry{unsaved: true})
		}
		return nil, err
	}
	x.known.Store(name, cacheEntry{record: reading.Record, unsaved: next.commit(reading.Record) != nil})
	// Whoever deleted the conversation meanwhile may have looked for this file too early.
	if !fsx.Exists(log.Path) {
		_ = os.Remove(path)
	}
	return reading.Record, nil
}

// Peek gives each log's Record, or nil if it cannot be read. It stores nothing.
func (x *Index) Peek(ctx context.Context, logs []Log) []*Record {
	records, order := make([]*Record, len(logs)), make([]int, len(logs))
	for i := range order {
		order[i] = i
	}
	// The largest go first, so that no core is left alone with one at the end.
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(logs[b].Stamp.Size, logs[a].Stamp.Size) })
	_ = fsx.OnAllCores(ctx, len(logs), func(next int) {
		i := order[next]
		log := logs[i]
		log.Stamp = fsx.StampOf(log.Path)
		if records[i], _ = x.current(log, nil); records[i] != nil {
			return
		}
		var reading pass
		reading.Record, _ = resumeStored(filepath.Join(x.folder, x.nameOf(log)), log, func(*Block) {})
		if reading.run(ctx, log) == nil {
			records[i] = reading.Record
		}
	})
	return records
}

// resumeStored emits the stored blocks of a log that has only grown, and gives the Record to go on with.
// sound is false if it met damage after it had emitted blocks.
func resumeStored(path string, log Log, emit func(*Block)) (_ *Record, sound bool) {
	file, err := openStored(path)
	if err != nil {
		return &Record{}, true
	}
	defer func() { _ = file.Close() }()
	if !file.record.canResumeIn(log) {
		return &Record{}, true
	}
	if file.blocks(func(block *Block) bool { emit(block); return true }) != nil {
		return &Record{}, false
	}
	return file.record, true
}
