package rollback

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"dsh-keeper/backend/internal/store/checkpoint"
)

const maxMergeBytes = 16 << 20

// textsOf reads up to three contents, if all are texts that are known exactly.
func textsOf(sides ...Content) (texts [3]string, areText bool) {
	for i, side := range sides {
		if side.Kind != checkpoint.File || side.Size > maxMergeBytes || side.Doubt != nil {
			return texts, false
		}
		data, err := side.Bytes()
		if err != nil || bytes.IndexByte(data, 0) >= 0 {
			return texts, false
		}
		texts[i] = string(data)
	}
	return texts, true
}

// lacks says that now shows no part of the change from old to changed: wherever that was made, it is as old.
func lacks(now, old, changed Content) bool {
	texts, areText := textsOf(old, now, changed)
	if !areText {
		return false
	}
	others, own := udiff.Lines(texts[0], texts[1]), udiff.Lines(texts[0], texts[2])
	return len(own) > 0 && !clash(others, own) && !slices.ContainsFunc(own, func(edit udiff.Edit) bool { return slices.Contains(others, edit) })
}

// merge makes in now the change that leads from base to target, if the two changed different lines of a text.
func merge(base, now, target Content) (Content, bool) {
	texts, areText := textsOf(base, now, target)
	if !areText {
		return Content{}, false
	}
	// A byte order mark belongs to the file, and must not stay with a line that is no longer the first.
	var marks [3]string
	for i, text := range texts {
		texts[i] = strings.TrimPrefix(text, byteOrderMark)
		marks[i] = text[:len(text)-len(texts[i])]
	}
	mark := marks[1]
	if mark == marks[0] {
		mark = marks[2]
	}
	later, back := udiff.Lines(texts[0], texts[1]), udiff.Lines(texts[0], texts[2])
	if clash(later, back) {
		return Content{}, false
	}
	edits, agreed := udiff.Merge(later, back)
	text, err := udiff.Apply(texts[0], edits)
	return fileWith(mark+text, now.Mode), agreed && err == nil
}

// clash is stricter than the library, which would splice edits that overlap, and put two insertions in an order of its own.
func clash(ours, theirs []udiff.Edit) bool {
	for _, a := range ours {
		for len(theirs) > 0 && theirs[0].End < a.Start {
			theirs = theirs[1:]
		}
		for _, b := range theirs {
			if b.Start > a.End {
				break
			}
			if a != b && !fitsBefore(a, b) && !fitsBefore(b, a) {
				return true
			}
		}
	}
	return false
}

// fitsBefore judges two edits that touch.
func fitsBefore(first, second udiff.Edit) bool {
	// An insertion that its neighbour has too was made already, and would be doubled.
	repeats := func(a, b udiff.Edit) bool { return a.Start == a.End && strings.Contains("\n"+b.New, "\n"+a.New) }
	return first.End <= second.Start && first.Start < second.End && (first.New == "" || strings.HasSuffix(first.New, "\n")) &&
		!repeats(first, second) && !repeats(second, first)
}

// nearestTo gives the index of the target that a text is most like, or -1 if it is no less like left.
func nearestTo(now, left Content, targets []Content) int {
	texts, isText := textsOf(now)
	nearest, least := -1, distance(texts[0], left)
	for i := 0; isText && i < len(targets) && least < math.MaxInt; i++ {
		if lines := distance(texts[0], targets[i]); lines < least {
			nearest, least = i, lines
		}
	}
	return nearest
}

// distance counts the lines that only one of the two has.
func distance(text string, other Content) (lines int) {
	texts, isText := textsOf(other)
	if !isText {
		return math.MaxInt
	}
	surplus := map[string]int{}
	for line := range strings.Lines(text) {
		surplus[line]++
	}
	for line := range strings.Lines(texts[0]) {
		surplus[line]--
	}
	for _, count := range surplus {
		lines += max(count, -count)
	}
	return lines
}
