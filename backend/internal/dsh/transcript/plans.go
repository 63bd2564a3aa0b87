package transcript

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// The statuses of a Task that is no longer pending.
const (
	InProgress = "in_progress"
	Completed  = "completed"
)

// Task is an item of a to-do list, or a team's task.
type Task struct {
	ID, Text, Status, Owner string
}

// WorkState is the state of the work, leaving out all that was rewound or withdrawn.
type WorkState struct {
	Todos, Team []Task
	Files       []File
}

// WorkState gives the latest to-do list, each team task as it last was, and the files changed.
func (t *Transcript) WorkState(ctx context.Context) (WorkState, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var changes []change
	for at, turn := range t.main.turns {
		if !turn.fold.TurnVisibility(turn.number).Undone() {
			changes = append(changes, t.changesIn(at)...)
		}
	}
	changes = slices.DeleteFunc(changes, func(done change) bool { return done.visibility().Undone() })
	work := WorkState{Files: filesOf(changes)}

	var places []sessionlog.Place
	for _, note := range t.main.notes {
		if !note.visibility().Undone() {
			places = append(places, note.at)
		}
	}
	err := sessionlog.ReadAt(ctx, t.main.path, places, func(_ int, line []byte) { work.note(gjson.GetBytes(line, "data")) })
	work.Team = slices.DeleteFunc(work.Team, func(task Task) bool { return task.Status == "deleted" })
	return work, err
}

func (s *WorkState) note(data gjson.Result) {
	found := data.Get("task")
	if !found.Exists() {
		s.Todos = nil
		for _, todo := range data.Get("todos").Array() {
			s.Todos = append(s.Todos, Task{Text: todo.Get("content").Str, Status: todo.Get("status").Str})
		}
		return
	}
	task := Task{
		ID: data.Get("teamId").String() + "/" + found.Get("id").String(), Status: found.Get("status").Str, Owner: found.Get("ownerName").Str,
		Text: strings.Trim(found.Get("subject").Str+": "+found.Get("description").Str, ": "),
	}
	if at := slices.IndexFunc(s.Team, func(other Task) bool { return other.ID == task.ID }); at >= 0 {
		s.Team[at] = task
	} else {
		s.Team = append(s.Team, task)
	}
}
