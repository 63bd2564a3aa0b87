package rollback

import (
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/wording"
)

// maxShownCommand is how many letters of a command a reason quotes.
const maxShownCommand = 80

type command struct {
	*filecalls.Command
	by *catalog.Conversation
	// original is its call as logged. One that was still running at the point has the point's time instead.
	original filecalls.Call
}

// precedes says that the command began before the step had ended. Within one log, sequence numbers break a tie of times.
func (c command) precedes(s *step) bool {
	if c.by == s.by && !s.unlogged {
		return c.Seq < s.Seq || c.Time < s.EndedAt
	}
	return c.Time <= max(s.Time, s.EndedAt)
}

// commandRisk is what shell commands may have done to a file that its history does not show.
type commandRisk struct {
	// unproven says that a command ran, and nothing proves that the file was not changed by it.
	unproven bool
	// namedBy is the first such command that names the file, its folder or a pattern that fits it.
	namedBy *filecalls.Command
	// early says that this command came before the first step, which may therefore not have found the file as it was.
	early bool
}

// commandRiskOf takes the file's path within the workspace too, because the conversation may have moved since a command.
func (f *family) commandRiskOf(w *walk, workspace string) (found commandRisk) {
	first, last := w.steps[w.first], w.steps[len(w.steps)-1]
	counts := func(ran command, reach filecalls.Reach) bool {
		if ran.precedes(first) {
			// Renaming a folder leaves the times of its files as they were.
			return reach == filecalls.NamesFolder || !first.foundUntouchedSince(ran.Time)
		}
		return w.verdict != untouched || w.assumed && (ran.precedes(last) || !w.now.writtenBy(last))
	}
	paths := []string{first.logged}
	if name, inside := within(workspace, w.path); inside {
		paths = append(paths, name)
	}
	if f.index == nil {
		f.index = indexOf(f.commands)
	}
	for i, reach := range f.index.Naming(paths...) {
		if ran := f.commands[i]; counts(ran, reach) && found.note(ran, ran.precedes(first)) {
			break
		}
	}
	// What a snapshot or the log gives of the start does not depend on what happened later.
	found.unproven = found.early || slices.ContainsFunc(f.commands, func(ran command) bool {
		return (w.at.reversed || ran.precedes(first)) && counts(ran, filecalls.NamesNothing)
	})
	return found
}

// note takes in the next command that names the file, and says whether later ones no longer matter.
func (e *commandRisk) note(ran command, early bool) (done bool) {
	if e.namedBy == nil || early {
		e.namedBy, e.early = ran.Command, early
	}
	return early
}

func indexOf(commands []command) *filecalls.Index {
	index := &filecalls.Index{}
	for _, ran := range commands {
		index.Add(ran.Command)
	}
	return index
}

// foundUntouchedSince says that the bridge found the file, or the folder that lacked it, last changed before a time.
func (s *step) foundUntouchedSince(at int64) bool {
	return s.record != nil && s.record.ChangedAt != 0 && s.record.ChangedAt+change.ClockTick < at
}

func (e commandRisk) reason() *wording.Reason {
	switch {
	case e.namedBy != nil:
		return wording.New("rollback-command", "command", shown(e.namedBy))
	case e.unproven:
		return wording.New("rollback-after-command")
	}
	return nil
}

// shown is a command's text as a reason quotes it.
func shown(command *filecalls.Command) string {
	text := []rune(strings.Join(strings.Fields(command.Text), " "))
	if len(text) > maxShownCommand {
		text = append(text[:maxShownCommand], '…')
	}
	return string(text)
}
