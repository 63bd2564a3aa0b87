package mend

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/wording"
)

// Write writes the mended log under a header. With tolerate, it marks events of unknown types as ones that DSH may skip.
func (r *Report) Write(ctx context.Context, out io.Writer, header []byte, compressed, tolerate bool) error {
	lines := sessionlog.NewWriter(out, compressed)
	return cmp.Or(r.newWriter(withoutRetiredKeys(header), tolerate, lines.Line).run(ctx), lines.Flush())
}

type writer struct {
	*Report
	header   []byte
	tolerate bool
	sink     func(line []byte) error
	fold     surface.Fold
	// numbers gives each written row's new seq.
	numbers []int
	// moved is set from the first run on that does not follow its predecessor.
	moved bool
	turns turns

	markers, orphans int
}

func (r *Report) newWriter(header []byte, tolerate bool, sink func([]byte) error) *writer {
	return &writer{Report: r, header: header, tolerate: tolerate, sink: sink, numbers: make([]int, len(r.rows))}
}

func (w *writer) run(ctx context.Context) error {
	w.fold.Add(w.header)
	if err := w.sink(w.header); err != nil {
		return err
	}
	at, runs := -1, w.runs
	_, err := sessionlog.ReadLoosely(ctx, w.Path, func(line []byte) error {
		kind := typeOf(line)
		if !isEvent(kind, line) {
			return nil
		}
		for at++; len(runs) > 0 && at >= runs[0].end; {
			runs = runs[1:]
		}
		if len(runs) == 0 || at < runs[0].first {
			return nil
		}
		return w.row(kind, line, at, runs[0])
	})
	if err == nil && at+1 != len(w.rows) {
		err = wording.New("file-changed-meanwhile", "path", w.Path)
	}
	if err != nil || !w.understands() {
		return err
	}
	w.orphans = len(w.fold.Orphans())
	if err := w.pass(w.fold.HideOrphans()); err != nil {
		return err
	}
	if w.fold.Flaw != nil {
		return wording.New("mend-unsound", "path", w.Path, "detail", w.fold.Flaw.Error())
	}
	if w.moved && w.fold.LacksResult() {
		return wording.New("mend-no-result", "path", w.Path)
	}
	return nil
}

// understands is false for what may be a later DSH's log, whose messages Keeper must not judge.
func (w *writer) understands() bool { return len(w.Unknown) == 0 || w.tolerate }

func (w *writer) row(kind string, line []byte, at int, in *run) error {
	if w.moved = w.moved || in.moved; w.moved {
		var err error
		if line, err = w.fitTurn(kind, line); err != nil || line == nil {
			w.numbers[at] = -1
			return err
		}
	}
	w.numbers[at] = w.fold.NextSeq()
	if w.moved {
		line = w.renumber(kind, line, at, in)
	}
	if w.tolerate && isUnknown(kind, line) {
		line, _ = sjson.SetBytes(line, "ignorable", true)
	}
	if mended := w.fold.Mend(kind, line); mended != nil && w.understands() {
		line = mended
		w.markers++
	}
	return w.emit(line)
}

func (w *writer) emit(line []byte) error {
	event := w.fold.Add(line)
	if event.Repeat {
		return wording.New("mend-unsound", "path", w.Path, "detail", fmt.Sprintf("event %d comes twice", event.Seq))
	}
	w.turns.follow(event, w.moved)
	return w.sink(line)
}

// pass hands on lines that the fold has made itself.
func (w *writer) pass(lines []byte) error {
	for line := range bytes.Lines(lines) {
		if err := w.sink(bytes.TrimSpace(line)); err != nil {
			return err
		}
	}
	return nil
}
