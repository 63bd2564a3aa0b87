package event

import "strings"

// FirstWorktree folds a log into the path of the first git worktree that the conversation made itself, and did not
// inherit. That is the one which DSH removes with an archive.
func FirstWorktree(soFar, eventType string, line []byte) string {
	switch {
	case IsCut(eventType, line):
		return ""
	case soFar == "" && eventType == "plugin:worktree/created":
		return strings.Clone(get(line, "data.path").Str)
	}
	return soFar
}
