package handover

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// The sections of a brief. The text before the first one, and under a heading of the user's own, is in none.
type section int

const (
	noSection section = iota
	askedSection
	todosSection
	teamSection
	progressSection
	filesSection
	resumeSection
)

// briefLines recognises the lines that Keeper writes into a brief, in either language.
type briefLines struct {
	headings                                                     map[string]section
	title, intro, turn, resume, leftOut, inProgress, isNew, gone *regexp.Regexp
}

var ownLines = sync.OnceValue(func() briefLines {
	lines := briefLines{
		headings: map[string]section{},
		title:    pattern("^# ", "$", "brief-heading"),
		intro:    pattern("(?m)^", `\r?$`, "brief-intro"),
		turn:     pattern("^", "$", "markdown-turn"),
		resume:   pattern("^", "$", "brief-resume-task", "brief-resume-unfinished", "brief-resume-ready"),
		leftOut:  pattern("^- ", "$", "brief-left-out"),

		inProgress: pattern(` \(`, `\)$`, "brief-in-progress"),
		isNew:      pattern(` \(`, `\)$`, "brief-created"),
		gone:       pattern(` \(`, `\)$`, "brief-deleted"),
	}
	for code, kind := range map[string]section{
		"brief-earlier": askedSection, "brief-requirements": askedSection, "brief-todos": todosSection, "brief-tasks": teamSection,
		"brief-progress": progressSection, "markdown-files": filesSection, "brief-resume": resumeSection,
	} {
		for _, language := range wording.Languages {
			lines.headings["## "+wording.New(code).In(language)] = kind
		}
	}
	return lines
})

// pattern matches these sentences, and captures the value in each.
func pattern(before, after string, codes ...string) *regexp.Regexp {
	const value = "VALUE"
	var sentences []string
	for _, code := range codes {
		for _, language := range wording.Languages {
			sentence := wording.New(code, "title", value, "turns", value, "turn", value, "task", value, "count", value).In(language)
			sentences = append(sentences, strings.ReplaceAll(regexp.QuoteMeta(sentence), value, "(.*)"))
		}
	}
	return regexp.MustCompile(before + "(?:" + strings.Join(sentences, "|") + ")" + after)
}

// earlier is what the brief that a conversation was given has to say to the next one.
type earlier struct {
	title string
	// kept has the requirements, and every line that the user added, wherever it stood.
	kept, progress []string
	standing       transcript.WorkState
}

// read takes a message apart if it is a brief, and says whether it was.
func (e *earlier) read(text string) bool {
	// No brief is longer, and taking a text apart copies it several times.
	if len(text) > bridge.MaxPromptBytes {
		return false
	}
	own := ownLines()
	lines := strings.Split(strings.ReplaceAll(transcript.Printable(text), "\r\n", "\n"), "\n")
	if !own.intro.MatchString(text) && !slices.ContainsFunc(lines, func(line string) bool { return own.headings[line] == askedSection }) {
		return false
	}
	e.progress, e.standing.Todos, e.standing.Team = nil, nil, nil
	within := noSection
	for _, line := range append(lines, "") {
		if strings.HasPrefix(line, "## ") {
			if within = own.headings[strings.TrimSpace(line)]; within != noSection {
				continue
			}
		}
		if !e.take(within, line) {
			e.kept = append(e.kept, line)
		}
	}
	return true
}

// take notes a line that Keeper wrote about where the work stood, which the conversation may have outdated since.
func (e *earlier) take(within section, line string) bool {
	own := ownLines()
	switch within {
	case noSection:
		if match := own.title.FindStringSubmatch(line); match != nil {
			e.title = strings.Join(match[1:], "")
			return true
		}
		return own.intro.MatchString(line)
	case todosSection:
		return own.leftOut.MatchString(line) || addTask(&e.standing.Todos, line)
	case teamSection:
		return own.leftOut.MatchString(line) || addTask(&e.standing.Team, line)
	case progressSection:
		if own.turn.MatchString(line) {
			e.progress = append(e.progress, line)
			return true
		}
		if last := len(e.progress) - 1; last >= 0 && strings.HasPrefix(line, ">") {
			e.progress[last] += "\n" + line
			return true
		}
	case filesSection:
		return own.leftOut.MatchString(line) || addFile(&e.standing.Files, line)
	case resumeSection:
		return own.resume.MatchString(line)
	case askedSection:
	}
	return false
}

func addTask(tasks *[]transcript.Task, line string) bool {
	if text, done := strings.CutPrefix(line, "- [x] "); done {
		*tasks = append(*tasks, transcript.Task{Text: text, Status: transcript.Completed})
		return true
	}
	text, open := strings.CutPrefix(line, "- [ ] ")
	if open {
		task := transcript.Task{Text: ownLines().inProgress.ReplaceAllString(text, "")}
		if task.Text != text {
			task.Status = transcript.InProgress
		}
		*tasks = append(*tasks, task)
	}
	return open
}

var listedPath = lazy.Regexp(`^- (/|\\\\|[A-Za-z]:[\\/])`)

func addFile(files *[]transcript.File, line string) bool {
	if !listedPath().MatchString(line) {
		return false
	}
	file := transcript.File{Path: strings.TrimPrefix(line, "- "), Change: transcript.Changed}
	for change, mark := range map[string]*regexp.Regexp{transcript.Created: ownLines().isNew, transcript.Deleted: ownLines().gone} {
		if mark.MatchString(line) {
			file.Path, file.Change = mark.ReplaceAllString(file.Path, ""), change
		}
	}
	*files = append(*files, file)
	return true
}

func (e *earlier) asked() string {
	lines := slices.CompactFunc(slices.Clone(e.kept), func(a, b string) bool { return a == "" && b == "" })
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// fillIn adds the earlier files, and the earlier lists where the conversation has made none of its own.
func (e *earlier) fillIn(standing *transcript.WorkState) {
	if len(standing.Todos) == 0 {
		standing.Todos = e.standing.Todos
	}
	if len(standing.Team) == 0 {
		standing.Team = e.standing.Team
	}
	untouchedSince := slices.DeleteFunc(e.standing.Files, func(old transcript.File) bool {
		return slices.ContainsFunc(standing.Files, func(file transcript.File) bool { return line(file.Path, itemBytes) == old.Path })
	})
	standing.Files = append(untouchedSince, standing.Files...)
}
