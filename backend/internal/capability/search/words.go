package search

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/wording"
)

const (
	maxWords      = 64
	maxCharacters = 2000
)

// words are what a query asks for, folded. Every character but white space is just text.
type words [][]byte

// set has a bit for each of the words.
type set uint64

func (s set) count() int { return bits.OnesCount64(uint64(s)) }

func parse(text string) (words, error) {
	if utf8.RuneCountInString(text) > maxCharacters {
		return nil, tooLong()
	}
	var query index.Passage
	query.Set(strings.ToValidUTF8(text, " "))
	all := bytes.Fields(query.Folded)
	slices.SortFunc(all, bytes.Compare)
	switch all = slices.CompactFunc(all, bytes.Equal); {
	case len(all) == 0:
		return nil, wording.New("search-empty")
	case len(all) > maxWords:
		return nil, tooLong()
	}
	return all, nil
}

func tooLong() error {
	return wording.New("search-too-long", "words", strconv.Itoa(maxWords), "characters", strconv.Itoa(maxCharacters))
}

func (w words) all() set { return 1<<len(w) - 1 }

// in gives those of some words that a folded text holds.
func (w words) in(text []byte, some set) (found set) {
	for i, word := range w {
		if some&(1<<i) != 0 && bytes.Contains(text, word) {
			found |= 1 << i
		}
	}
	return found
}
