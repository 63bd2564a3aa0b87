package secrets

import (
	"maps"
	"net/url"
	"slices"
	"sort"
	"strings"
)

const (
	// shortestKnown is the least length of a secret that is also masked where nothing marks it.
	shortestKnown = 6
	// longStart of a known secret is masked whatever it looks like, and so is not compared again from each of its bytes.
	longStart = 64
	// maxKnownBytes bounds what is remembered. A secret beyond it is still masked wherever its form or name shows it.
	maxKnownBytes = 8 << 20
	// lookAhead is how far past a cut a text is read, to judge what the cut runs through.
	lookAhead = 2 * longestQuoted
)

// tally is a set of different secrets, bounded in size.
type tally struct {
	values map[string]bool
	bytes  int
}

func (t *tally) add(value string) {
	if t.values == nil {
		t.values = map[string]bool{}
	}
	if !t.values[value] && t.bytes < maxKnownBytes {
		t.values[strings.Clone(value)], t.bytes = true, t.bytes+len(value)+64
	}
}

// Count says how many different secrets there are. The start of one is no other.
func (t *tally) Count() (count int) {
	values := slices.Sorted(maps.Keys(t.values))
	for i, value := range values {
		if i+1 == len(values) || len(value) < 12 || !strings.HasPrefix(values[i+1], value) {
			count++
		}
	}
	return count
}

// Known are the secrets that some texts hold. Its zero value is ready.
type Known struct{ tally }

// Learn takes in those of a text.
func (k *Known) Learn(text string) {
	if len(text) < pieceBytes && (strings.Contains(text, `\_`) || strings.Contains(text, `\*`)) {
		text = unescapeMarks.Replace(text)
	}
	for _, found := range find(text, false) {
		k.add(found.value)
	}
}

// Markdown may have a backslash before a mark within a name or a secret, which its reader does not see.
var (
	unescapeMarks = strings.NewReplacer(`\_`, "_", `\*`, "*")
	escapeMarks   = []*strings.Replacer{strings.NewReplacer("_", `\_`, "*", `\*`), strings.NewReplacer("_", `\_`), strings.NewReplacer("*", `\*`)}
)

// Masker masks what a text's own words show to be a secret, and every known one, wherever it stands. It counts those that it
// has masked. A nil Masker masks nothing.
type Masker struct {
	tally
	// all are in order, and so are spellings: those that are masked anywhere.
	all, spellings []spelling
	// starts has a bit for the hash of the first bytes of each of those.
	starts [1 << 10]uint64
}

// spelling is a way in which a known secret, or one line of it, is written.
type spelling struct{ text, value string }

// Masker gives a new one, which is not affected by what is learnt later.
func (k *Known) Masker() *Masker {
	m := &Masker{}
	for value := range k.values {
		texts := strings.Split(value, "\n")
		if plain, err := url.PathUnescape(value); err == nil && plain != value {
			texts = append(texts, plain)
		} else if escaped := url.QueryEscape(value); len(texts) == 1 && escaped != value {
			texts = append(texts, escaped)
		}
		for _, marks := range escapeMarks {
			if escaped := marks.Replace(value); escaped != value && !slices.Contains(texts, escaped) {
				texts = append(texts, escaped)
			}
		}
		for _, text := range texts {
			m.all = append(m.all, spelling{text, value})
		}
	}
	slices.SortFunc(m.all, func(a, b spelling) int { return strings.Compare(a.text, b.text) })
	for _, known := range m.all {
		// A plain word, such as postgres, is a secret only under its name.
		if text := known.text; len(text) >= 12 || len(text) >= shortestKnown && !isAll(text, letter|joiner) {
			m.spellings = append(m.spellings, known)
			m.starts[startHash(text)/64] |= 1 << (startHash(text) % 64)
		}
	}
	return m
}

func startHash(text string) uint32 {
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * 0x9E3779B1 >> 16
}

// Mask masks a text that stands alone.
func Mask(text string) string {
	var known Known
	if known.Learn(text); len(known.values) == 0 {
		return text
	}
	return known.Masker().Mask(text)
}

// Mask puts Hidden in the place of each secret.
func (m *Masker) Mask(text string) string { return strings.Join(m.Parts(text), "") }

// Parts is Mask for a text that is too long to copy.
func (m *Masker) Parts(text string) []string { return m.mask(text, len(text), nil) }

// MaskStart gives so many bytes of a text, masked. A secret that the cut runs through is masked too.
func (m *Masker) MaskStart(text string, bytes int) string {
	return strings.Join(m.mask(text[:min(bytes+lookAhead, len(text))], bytes, nil), "")
}

// MaskCut is Mask for a text that may already have been cut short, as a title that DSH takes from a prompt is.
func (m *Masker) MaskCut(text string) string {
	if m == nil {
		return text
	}
	return strings.Join(m.mask(text, len(text), m.cutShort(strings.TrimRight(text, ".… "))), "")
}

func (m *Masker) mask(text string, bytes int, spans []span) []string {
	if m == nil {
		return []string{text[:bytes]}
	}
	spans = merged(slices.Concat(spans, m.known(text), find(text, false)))
	spans = slices.DeleteFunc(spans, func(found span) bool { return found.start >= bytes })
	for _, found := range spans {
		m.add(unescapeMarks.Replace(found.value))
		bytes = max(bytes, found.end)
	}
	return replaced(text[:bytes], spans, Hide)
}

// cutShort finds the start of a known secret at the end of a text. Where a value would stand, less of it is enough.
func (m *Masker) cutShort(text string) []span {
	for at := max(len(text)-longestValue, 0); at < len(text); at++ {
		rest, candidates, least := text[at:], m.spellings, 4
		if strings.IndexByte(":="+quotes, byteAt(text, at-1)) >= 0 {
			candidates, least = m.all, 2
		} else if is(text, at-1, alphanumeric) {
			least = shortestKnown
		}
		first := sort.Search(len(candidates), func(i int) bool { return candidates[i].text >= rest })
		if len(rest) >= least && first < len(candidates) && strings.HasPrefix(candidates[first].text, rest) {
			return []span{{at, len(text), candidates[first].value}}
		}
	}
	return nil
}

// Count says how many different secrets it has masked.
func (m *Masker) Count() int {
	if m == nil {
		return 0
	}
	return m.tally.Count()
}

func (m *Masker) known(text string) (spans []span) {
	if len(m.spellings) == 0 {
		return nil
	}
	for at := 0; at+shortestKnown <= len(text); at++ {
		if hash := startHash(text[at:]); m.starts[hash/64]&(1<<(hash%64)) == 0 {
			continue
		}
		if found := m.knownAt(text, at); found.end > at {
			spans, at = append(spans, found), found.end-1
		}
	}
	return spans
}

// knownAt gives the longest known secret that starts here, also where a terminal has wrapped it, or else a long start of one.
func (m *Masker) knownAt(text string, start int) (found span) {
	left, matched, end := m.spellings, 0, start
	for at := start; at < len(text); at++ {
		if text[at] == '\r' || text[at] == '\n' {
			at = skipSpace(text, at) - 1
			continue
		}
		from := func(c int) int {
			return sort.Search(len(left), func(i int) bool { return len(left[i].text) > matched && int(left[i].text[matched]) >= c })
		}
		next := left[from(int(text[at])):from(int(text[at])+1)]
		if len(next) == 0 {
			break
		}
		left, matched, end = next, matched+1, at+1
		// A short one, or one of letters or of digits alone, may be a part of something else.
		if whole := left[0].text; len(whole) == matched && (matched >= 8 && has(whole, digit) && has(whole, letter) ||
			!is(text, end, alphanumeric) && (!is(text, start-1, alphanumeric) || byteAt(text, start-2) == '\\')) {
			found = span{start, end, left[0].value}
		}
	}
	if found.end == 0 && (matched >= longStart || matched >= 16 && isRandom(text[start:end])) {
		return span{start, end, left[0].value}
	}
	return found
}
