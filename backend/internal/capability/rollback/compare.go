package rollback

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/wording"
)

// Compare gives unified hunks with no file names. Its reason says why there are none, or what differs that they do not show.
func Compare(from, to Content) (diff string, why *wording.Reason) {
	texts, err := textsToCompare(from, to)
	switch {
	case from.Is(to):
		return "", wording.New("history-same")
	case err != nil:
		return "", wording.Of(err)
	case texts[0] == texts[1]:
		return "", nil
	}
	diff, why, areText := unified(texts)
	if !areText {
		return "", wording.New("history-not-text")
	}
	// A log does not tell how a file was saved.
	if diff != "" && cmp.Or(from.Doubt, to.Doubt) != nil {
		return diff, nil
	}
	return diff, why
}

func textsToCompare(from, to Content) (texts [2]string, why error) {
	tooLarge := wording.New("history-too-large", "limit", strconv.Itoa(maxDiffBytes>>20)+" MiB")
	for i, side := range []Content{from, to} {
		if side.Size > maxDiffBytes {
			return texts, tooLarge
		}
		data, err := side.Bytes()
		switch texts[i] = string(data); {
		case err != nil:
			return texts, cmp.Or(side.Unknown(), err)
		case len(data) > maxDiffBytes:
			return texts, tooLarge
		}
	}
	return texts, nil
}

// unified compares two files as an editor shows them, if both are text. The note tells what an editor does not show.
func unified(files [2]string) (diff string, note *wording.Reason, areText bool) {
	from, isText := decode(files[0])
	to, alsoText := decode(files[1])
	if !isText || !alsoText {
		return "", nil, false
	}
	if files[0] != files[1] && files[0] != "" && files[1] != "" {
		note = unseenChanges(from, to)
	}
	return filecalls.Unified(withLF(from.text), withLF(to.text), diffContext), note, true
}

// savedText is a file's text, with its own line endings and no byte order mark.
type savedText struct {
	text, encoding string
	marked         bool
}

// decode takes UTF-8, or UTF-16 with a byte order mark.
func decode(data string) (saved savedText, isText bool) {
	saved.encoding = "UTF-8"
	saved.text, saved.marked = strings.CutPrefix(data, byteOrderMark)
	if order, isWide := map[string]string{"\xff\xfe": "LE", "\xfe\xff": "BE"}[data[:min(len(data), 2)]]; isWide {
		saved.encoding, saved.marked = "UTF-16 "+order, true
		// The decoder replaces what it cannot read, which would hide a change.
		if saved.text, _ = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().String(data); strings.ContainsRune(saved.text, utf8.RuneError) {
			return saved, false
		}
	}
	return saved, utf8.ValidString(saved.text) && !strings.Contains(saved.text, "\x00")
}

// endings names the line endings, and is empty for a text with none.
func (s savedText) endings() string {
	switch windows, all := strings.Count(s.text, "\r\n"), strings.Count(s.text, "\n"); {
	case all == 0:
		return ""
	case windows == 0:
		return "LF"
	case windows == all:
		return "CRLF"
	}
	return "CRLF + LF"
}

// unseenChanges says how two files differ in their encoding, byte order mark and line endings and, if the lines are
// the same, in their final newline.
func unseenChanges(from, to savedText) *wording.Reason {
	var notes []*wording.Reason
	note := func(applies bool, reason *wording.Reason) {
		if applies {
			notes = append(notes, reason)
		}
	}
	before, after := withLF(from.text), withLF(to.text)
	note(before == after || before+"\n" == after || before == after+"\n", wording.New("history-same-text"))
	was, is := from.endings(), to.endings()
	note(was != is && was != "" && is != "", wording.New("history-endings", "from", was, "to", is))
	note(was == is && before == after && from.text != to.text, wording.New("history-some-endings"))
	sameEncoding := from.encoding == to.encoding
	note(!sameEncoding, wording.New("history-encoding", "from", from.encoding, "to", to.encoding))
	note(sameEncoding && to.marked && !from.marked, wording.New("history-mark-added"))
	note(sameEncoding && from.marked && !to.marked, wording.New("history-mark-removed"))
	note(before+"\n" == after, wording.New("history-newline-added"))
	note(before == after+"\n", wording.New("history-newline-removed"))
	return sentences(notes...)
}
