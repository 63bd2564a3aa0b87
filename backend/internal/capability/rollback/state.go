package rollback

import (
	"strings"

	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/wording"
)

// Why bytes may not be the file's own.
//
//nolint:errname // They explain results, and are no errors.
var (
	doubtLineEndings = wording.New("rollback-spelling")
	doubtPatch       = wording.New("rollback-loose-patch")
	doubtMoved       = wording.New("rollback-moved")
	doubtUndone      = wording.New("rollback-seems-undone")
	doubtLater       = wording.New("rollback-keeps-later")
)

// state is what is known of a file at one moment. The zero state knows nothing.
type state struct {
	absent bool
	// sum identifies the bytes. textSum identifies the text, whatever its line endings, byte order mark and final newline.
	sum, textSum string
	// load gives the bytes or, with a doubt, something close to them. A long history does not hold every version.
	load  func() string
	doubt *wording.Reason
	// guessed says that it rests on the file not having changed between two calls, which DSH usually insists on.
	guessed bool
	// reversed says that it was made by taking an edit out of a later state.
	reversed bool
}

func sumOf(data string) string { return snapshot.Sum([]byte(data)) }

func bytesState(data string) state {
	known := textState(data)
	known.sum, known.doubt = sumOf(data), nil
	return known
}

func textState(text string) state {
	textSum := sumOf(strings.TrimSuffix(plain(text), "\n"))
	return state{textSum: textSum, load: func() string { return text }, doubt: doubtLineEndings}
}

// doubted marks the state as inexact unless it already is: its text is then known, but not its bytes.
func (s state) doubted(doubt *wording.Reason) state {
	if s.doubt == nil && doubt != nil {
		s.sum, s.doubt = "", doubt
	}
	return s
}

func (s state) exists() bool { return s.sum != "" || s.textSum != "" }

// restorable says that there is something to write, or that there was no file.
func (s state) restorable() bool { return s.absent || s.load != nil }

func (s state) exact() bool { return s.restorable() && s.doubt == nil }

type comparison int

const (
	unknown comparison = iota
	same
	different
)

func compare(a, b state) comparison {
	var equal bool
	switch {
	case a.absent && (b.absent || b.exists()), b.absent && a.exists():
		equal = a.absent == b.absent
	case a.sum != "" && b.sum != "":
		equal = a.sum == b.sum
	case a.textSum != "" && b.textSum != "":
		equal = a.textSum == b.textSum
	default:
		return unknown
	}
	if equal {
		return same
	}
	return different
}

// verified checks a candidate against a checksum, which may also reveal its line endings and byte order mark.
func verified(candidate, checksum state) state {
	if candidate.load == nil || checksum.absent {
		return checksum
	}
	load := candidate.load
	checksum.textSum = candidate.textSum
	if candidate.sum == checksum.sum {
		checksum.load = load
		return checksum
	}
	for i, data := range savedForms(load()) {
		if sumOf(data) == checksum.sum {
			checksum.load = func() string { return savedForms(load())[i] }
			return checksum
		}
	}
	if !candidate.guessed && candidate.doubt != nil {
		checksum.load, checksum.doubt = load, candidate.doubt
		return checksum
	}
	return state{sum: checksum.sum}
}
