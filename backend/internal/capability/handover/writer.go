package handover

import (
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/wording"
)

// writer lays a brief out. Messages are quoted, so that none can pass for a part of the brief itself.
type writer struct {
	strings.Builder
	language string
}

func (w *writer) say(code string, values ...string) string {
	return wording.New(code, values...).In(w.language)
}

func (w *writer) leftOut(count int) string {
	return w.say("brief-left-out", "count", strconv.Itoa(count))
}

func (w *writer) paragraph(text string) {
	if w.Len() > 0 {
		w.WriteString("\n")
	}
	w.WriteString(text + "\n")
}

func (w *writer) section(heading string, parts []string, separator string) {
	if len(parts) > 0 {
		w.paragraph("## " + w.say(heading))
		w.paragraph(strings.Join(parts, separator))
	}
}

func (w *writer) messages(all []message) (parts []string) {
	for _, said := range all {
		heading := w.say("markdown-turn", "turn", strconv.Itoa(said.turn))
		if said.speaker != "" {
			heading += " · " + said.speaker
		}
		parts = append(parts, heading+"\n"+transcript.Quote(said.text))
	}
	return parts
}

// requirements keeps the first and the last of a very long list, and an even sample of those between.
func (w *writer) requirements(all []message) []string {
	middle := len(all) - firstRequirements - lastRequirements
	if middle <= middleRequirements {
		return w.messages(all)
	}
	parts, next := w.messages(all[:firstRequirements]), firstRequirements
	for sample := 1; sample <= middleRequirements+1; sample++ {
		// One step past the last sample lies the first of the last requirements.
		at := firstRequirements - 1 + sample*(middle+1)/(middleRequirements+1)
		if at > next {
			parts = append(parts, w.leftOut(at-next))
		}
		parts, next = append(parts, w.messages(all[at:at+1])...), at+1
	}
	return append(parts, w.messages(all[next:])...)
}

func (w *writer) tasks(all []transcript.Task) (lines []string) {
	// Of too many, the completed ones go first.
	shown, spare := slices.Clone(all), len(all)-maxListed
	shown = slices.DeleteFunc(shown, func(task transcript.Task) bool {
		if task.Status == transcript.Completed {
			spare--
		}
		return task.Status == transcript.Completed && spare >= 0
	})
	for _, task := range shown[:min(len(shown), maxListed)] {
		box, text := "[ ]", line(task.Text, itemBytes)
		if task.Owner != "" {
			text += " (@" + line(task.Owner, itemBytes) + ")"
		}
		switch task.Status {
		case transcript.Completed:
			box = "[x]"
		case transcript.InProgress:
			text += " (" + w.say("brief-in-progress") + ")"
		}
		lines = append(lines, "- "+box+" "+text)
	}
	return w.withRest(lines, len(all))
}

func (w *writer) files(all []transcript.File) (lines []string) {
	for _, file := range all[max(0, len(all)-maxListed):] {
		text := "- " + line(file.Path, itemBytes)
		if file.Change != transcript.Changed {
			text += " (" + w.say("brief-"+file.Change) + ")"
		}
		lines = append(lines, text)
	}
	return w.withRest(lines, len(all))
}

func (w *writer) withRest(lines []string, total int) []string {
	if total > len(lines) {
		return append(lines, "- "+w.leftOut(total-len(lines)))
	}
	return lines
}

// resume names the task in progress, or else the first that is open.
func (w *writer) resume(standing transcript.WorkState, finished bool) string {
	tasks := slices.Concat(standing.Todos, standing.Team)
	at := slices.IndexFunc(tasks, func(task transcript.Task) bool { return task.Status == transcript.InProgress })
	if at < 0 {
		at = slices.IndexFunc(tasks, func(task transcript.Task) bool { return task.Status != transcript.Completed })
	}
	var sentences []string
	if !finished {
		sentences = append(sentences, w.say("brief-resume-unfinished"))
	}
	if at >= 0 {
		sentences = append(sentences, w.say("brief-resume-task", "task", line(tasks[at].Text, itemBytes)))
	}
	if sentences == nil {
		return w.say("brief-resume-ready")
	}
	return strings.Join(sentences, "\n\n")
}
