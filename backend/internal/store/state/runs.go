package state

import (
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// History is what auto-archive remembers between runs.
type History struct {
	// LastRunAt also counts the runs that found nothing to do, which Runs leaves out.
	LastRunAt int64 `json:"lastRunAt"`
	// Runs are the latest first.
	Runs []Run `json:"runs"`
	// Restored holds when the user brought each conversation back.
	Restored map[string]int64 `json:"restored"`
	// Archived are the ids that were archived at the last look, Dropped those whose cache record a run dropped, and
	// Cleaned those whose snapshots it took. One that is no longer so was brought back.
	Archived []string `json:"archived"`
	Dropped  []string `json:"dropped"`
	Cleaned  []string `json:"cleaned"`
}

// Run is one run of auto-archive.
type Run struct {
	ID    string    `json:"id"`
	At    int64     `json:"at"`
	Mode  string    `json:"mode"`
	Items []RunItem `json:"items"`
	// Remaining counts what was due too, but over the limit.
	Remaining int `json:"remaining,omitempty"`
	// Failure says why there was no plan at all.
	Failure *wording.Reason `json:"failure,omitempty"`
}

// RunItem is what a run did with one conversation. It has no title, which would outlive a delete.
type RunItem struct {
	ID     string          `json:"id"`
	Action string          `json:"action"`
	Status string          `json:"status"`
	Why    *wording.Reason `json:"why,omitempty"`
}

func historyPath(home layout.Home) string { return home.Keeper("history.json") }

// ReadHistory reads the history.
func ReadHistory(home layout.Home) (history History, err error) {
	_, err = fsx.ReadVersioned(historyPath(home), formatVersion, &history)
	if history.Restored == nil {
		history.Restored = map[string]int64{}
	}
	return history, err
}

// EditHistory changes the history. A file that cannot be read is left as it is.
func EditHistory(home layout.Home, edit func(*History) error) error {
	history, err := ReadHistory(home)
	if err == nil {
		err = edit(&history)
	}
	if err != nil {
		return err
	}
	return editDocument(home.Writer, historyPath(home), map[string]any{
		"lastRunAt": history.LastRunAt, "runs": history.Runs,
		"restored": history.Restored, "archived": history.Archived, "dropped": history.Dropped, "cleaned": history.Cleaned,
	})
}
