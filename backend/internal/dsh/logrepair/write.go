package logrepair

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/wording"
)

const errChanged wording.Kind = "file-changed-meanwhile"

// Write writes the repaired log under a header. With tolerate, it marks the Unknown events as ones that DSH may skip.
func (r *Report) Write(ctx context.Context, out io.Writer, header []byte, compressed, tolerate bool) error {
	lines := sessionlog.NewWriter(out, compressed)
	written, err := r.rewrite(ctx, header, tolerate, lines.Line)
	if err == nil && written.left != nil && r.Left == nil {
		return written.left
	}
	return cmp.Or(err, lines.Flush())
}

// writer passes a log's rows, in their new order, through the rules.
type writer struct {
	*Report
	tolerate bool
	sink     func(line []byte) error
	judge    rules.Judge
	// numbers gives each row's new seq. shifted is set once any differs from the old.
	numbers []int
	shifted bool
	// moved is set from the first run on that does not follow its predecessor, and gapped after one that skips.
	moved, gapped bool
	// oldTurn is the number that the open turn had in the file.
	oldTurn int64
	// delayed rows wait for the next step.
	delayed []pending
	atEnd   bool
	// overtaken rows wait for the awaited results.
	overtaken []pending
	awaited   []int
	// seedLength is the header's, and cut the new number of the event that it named.
	seedLength, cut int
	cutsWritten     int

	tally
}

// pending is a row on its way into the log. One that the repair adds has no run.
type pending struct {
	kind string
	line []byte
	at   int
	in   *run
}

func (r *Report) rewrite(ctx context.Context, header []byte, tolerate bool, sink func([]byte) error) (*writer, error) {
	newWriter := func(sink func([]byte) error) *writer {
		counts := tally{path: r.Path, markers: map[int]bool{}, orphans: map[int]bool{}}
		return &writer{Report: r, tolerate: tolerate, sink: sink, numbers: make([]int, len(r.rows)), cut: gone, tally: counts}
	}
	w := newWriter(sink)
	seedLength, seeded := gjson.GetBytes(header, "seedLength"), gjson.GetBytes(header, "isSeeded")
	if r.Format >= 2 && seeded.Bool() != (r.cuts > 0) {
		header, _ = sjson.SetBytes(header, "isSeeded", r.cuts > 0)
		w.note(rules.Breach{Rule: rules.Seed, Seq: -1, Fix: rules.Fix{Action: rules.Set}})
	}
	if r.Format < 2 && seedLength.Int() > 0 {
		// The header comes first, and the cut's new place is known only after its events.
		trial := newWriter(func([]byte) error { return nil })
		trial.seedLength = int(seedLength.Int())
		if err := trial.run(ctx, header); err != nil {
			return trial, err
		}
		if trial.cut == gone && (r.upgraded || r.thorough) {
			trial.cut = trial.judge.NextSeq()
		}
		if trial.cut != gone && trial.cut != trial.seedLength {
			header, _ = sjson.SetBytes(header, "seedLength", trial.cut)
			if !trial.shifted {
				w.note(rules.Breach{Rule: rules.Seed, Seq: -1, Migration: true, Fix: rules.Fix{Action: rules.Set}})
			}
		}
	}
	return w, w.run(ctx, header)
}

func (w *writer) run(ctx context.Context, header []byte) error {
	if err := w.emit(pending{kind: event.Header, line: header}); err != nil {
		return err
	}
	at, runs := -1, w.runs
	// Kept apart, because the reader reports any error from its visitor as damage to the log.
	var failure error
	_, err := sessionlog.ReadLoosely(ctx, w.Path, func(line []byte) error {
		kind := event.Type(line)
		if !isEvent(kind, line) {
			return nil
		}
		for at++; len(runs) > 0 && at >= runs[0].end; {
			runs = runs[1:]
		}
		if len(runs) == 0 || at < runs[0].first {
			return nil
		}
		failure = w.take(pending{kind, line, at, runs[0]})
		return failure
	})
	if err = cmp.Or(failure, err); err == nil && at+1 != len(w.rows) {
		err = errChanged.New("path", w.Path)
	}
	if err != nil {
		return err
	}
	return w.finish()
}

func (w *writer) row(next pending) error {
	w.moved, w.gapped = w.moved || next.in.moved, w.gapped || next.in.gapped
	w.shifted = w.shifted || w.moved
	if w.cut == gone && w.rows[next.at].seq >= w.seedLength {
		w.cut = w.judge.NextSeq()
	}
	turn := gjson.GetBytes(next.line, "data.turn")
	isInStep := rules.IsInStep(next.kind) && !gjson.GetBytes(next.line, "surfaceOp").IsObject()
	switch isOthers := w.moved && turn.Type == gjson.Number && turn.Int() != w.oldTurn; {
	case isOthers && next.kind == "turn/end":
		w.numbers[next.at] = gone
		w.lost.Dropped++
		return nil
	case isOthers && isInStep:
		// The rest of a turn that the other writer closed must not join that writer's next.
		if err := w.closeTurn(); err != nil {
			return err
		}
	}
	if next.kind == "turn/start" || isInStep && w.judge.OpenTurn() == 0 {
		w.oldTurn = turn.Int()
	}
	return w.place(next)
}

func (w *writer) place(next pending) error {
	original := next
	if w.shifted {
		var waits bool
		if next.line, waits = w.renumber(next); waits {
			w.delay(original)
			return nil
		}
	}
	// The rules name the turn of most events, but not of all.
	if turn, open := gjson.GetBytes(next.line, "data.turn"), int64(w.judge.OpenTurn()); open != 0 && open != w.oldTurn &&
		turn.Int() == w.oldTurn && turn.Type == gjson.Number && next.kind != "turn/start" && rules.IsKnown(next.kind) {
		next.line, _ = sjson.SetBytes(next.line, "data.turn", open)
	}
	err := w.emit(next)
	if w.numbers[next.at] == held {
		w.delayed[len(w.delayed)-1].line = bytes.Clone(original.line)
	}
	return err
}

func (w *writer) delay(next pending) {
	next.line = bytes.Clone(next.line)
	w.numbers[next.at], w.shifted, w.delayed = held, true, append(w.delayed, next)
}

func (w *writer) release() error {
	rows := w.delayed
	w.delayed = nil
	for _, next := range rows {
		if err := w.place(next); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) closeTurn() error {
	for closer := w.judge.NextCloser(); closer != nil; closer = w.judge.NextCloser() {
		if err := w.insert(closer); err != nil {
			return err
		}
	}
	return nil
}

// insert adds an event that the rules have made. Its own breaches are reported, not fixed.
func (w *writer) insert(line []byte) error {
	w.shifted = true
	for _, breach := range w.judge.Check(line) {
		if breach.Applies(w.upgraded) {
			w.leave(breach)
		}
	}
	return w.accept(pending{kind: event.Type(line), line: line})
}

func (w *writer) accept(next pending) error {
	if next.in != nil {
		w.numbers[next.at] = w.judge.NextSeq()
	}
	if event.IsCut(next.kind, next.line) {
		w.cutsWritten++
	}
	w.judge.Accept()
	w.judge.PastCuts = w.cutsWritten == w.cuts
	if err := w.sink(next.line); err != nil || next.kind != "step/start" {
		return err
	}
	return w.release()
}

func (w *writer) finish() error {
	if w.atEnd = true; len(w.delayed) > 0 {
		wasOpen := w.judge.OpenTurn() != 0
		err := w.release()
		if err == nil && !wasOpen {
			err = w.closeTurn()
		}
		if err != nil {
			return err
		}
	}
	for range len(w.rows) + maxFixes {
		breach, found := w.choose(w.judge.End())
		if !found {
			return nil
		}
		w.note(breach)
		if err := w.insert(breach.Fix.Value); err != nil {
			return err
		}
	}
	return wording.New("mend-disorder", "path", w.Path)
}
