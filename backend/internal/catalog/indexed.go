package catalog

import (
	"context"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/store/index"
)

// UseIndex lets lists ask the index before they read a whole log. It must be called before the first View.
func (c *Catalog) UseIndex(summary func(context.Context, *Folder) (sessionlog.Summary, bool)) {
	c.summaries.index = summary
}

// Indexed gives the folder's log as the index takes it.
func (f *Folder) Indexed() index.Log {
	return index.Log{Path: f.Log, Stamp: f.Stamp, CreatedAt: f.Header.CreatedAt, Cwd: f.Header.Cwd}
}

// IndexedLogs gives the conversations that have a log, and those logs.
func IndexedLogs(all []*Conversation) ([]*Conversation, []index.Log) {
	logged, logs := make([]*Conversation, 0, len(all)), make([]index.Log, 0, len(all))
	for _, c := range all {
		if c.Log != "" {
			logged, logs = append(logged, c), append(logs, c.Indexed())
		}
	}
	return logged, logs
}

// IndexReader answers a question from the index, about the conversations of a workspace.
type IndexReader func(view *View, inWorkspace func(*Conversation) bool, how index.Reading) (index.Coverage, error)
