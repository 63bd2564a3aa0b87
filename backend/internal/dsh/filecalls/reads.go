package filecalls

import (
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/lazy"
)

var (
	wholeRead = lazy.Regexp(`(?s)<content>\n(?:(.*)\n\n)?\(End of file - total (\d+) lines\)\n</content>$`)
	wholeView = lazy.Regexp(`^Here's the content of .* \(which has a total of (\d+) lines\):\n`)
	cutLine   = lazy.Regexp(`\.\.\. \(line truncated to \d+ chars\)|<response clipped>`)
)

// read is the model's last look at a file. Its answer is parsed only when a change follows.
type read struct {
	seq    int64
	answer string
}

func (r *Reader) followReads(call *pending, done result, changes []Change) {
	if action := call.action(); (action == "read" || action == "view") && (r.SkipsReadsOf == nil || !r.SkipsReadsOf(call.path(done))) {
		if r.reads == nil {
			r.reads = map[string]read{}
		}
		r.reads[Key(call.path(done))] = read{seq: call.Seq, answer: done.text}
	}
	for i := range changes {
		key := Key(changes[i].Path)
		if last, found := r.reads[key]; found && last.seq <= call.Seq {
			changes[i].Reread, changes[i].Shown = true, shownText(last.answer)
			delete(r.reads, key)
		}
	}
}

// shownText gives the text of an answer that shows a whole file, with line feeds, or nil.
func shownText(answer string) *string {
	if cutLine().MatchString(answer) {
		return nil
	}
	if view := wholeView().FindStringSubmatch(answer); view != nil {
		if lines, whole := unnumber(strings.TrimSuffix(answer[len(view[0]):], "\n"), "  ", view[1]); whole {
			return new(strings.ReplaceAll(strings.Join(lines, "\n"), "\r\n", "\n"))
		}
	} else if read := wholeRead().FindStringSubmatch(answer); read != nil {
		if lines, whole := unnumber(read[1], ": ", read[2]); whole {
			return new(Join(lines))
		}
	}
	return nil
}

func unnumber(body, separator, total string) (lines []string, whole bool) {
	if body != "" {
		lines = strings.Split(body, "\n")
	}
	for i, line := range lines {
		if lines[i], whole = strings.CutPrefix(strings.TrimLeft(line, " "), strconv.Itoa(i+1)+separator); !whole {
			return nil, false
		}
	}
	return lines, strconv.Itoa(len(lines)) == total
}
