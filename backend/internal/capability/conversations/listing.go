package conversations

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Listing is how the list of all conversations differs from the version that the page has.
// While DSH runs, a row changes every few seconds, and sending 20,000 each time would stall the page.
type Listing struct {
	Version int64 `json:"version"`
	// Whole says that Changed is the entire list, and replaces what the page has.
	Whole   bool           `json:"whole"`
	Changed []Conversation `json:"changed"`
	Removed []string       `json:"removed"`
	// Defaults has the fields that the JSON leaves out of a row.
	Defaults *Conversation `json:"defaults,omitempty"`
	// Logs has each distinct path of a log, split at its conversation's id. In the JSON, a row's log is an index into it.
	Logs [][]string `json:"logs,omitempty"`
}

// sentListing has no methods, so that decoding it does not call them again.
type sentListing Listing

// MarshalJSON leaves out each row's null, false and zero fields, and what the logs of one workspace have in common.
// These are more than half of what the page would have to parse.
func (l Listing) MarshalJSON() ([]byte, error) {
	rows, logs, indexes := slices.Clone(l.Changed), [][]string{}, map[string]string{}
	for i, row := range rows {
		parts := strings.Split(row.Log, row.ID)
		key := strings.Join(parts, "\x00")
		if indexes[key] == "" {
			indexes[key], logs = strconv.Itoa(len(logs)), append(logs, parts)
		}
		rows[i].Log = indexes[key]
	}
	changed, err := json.Marshal(rows, json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]any{
		"version": l.Version, "whole": l.Whole, "changed": jsontext.Value(changed), "removed": l.Removed,
		"defaults": Conversation{}, "logs": logs,
	}, jsontext.AllowInvalidUTF8(true))
}

// UnmarshalJSON gives each row its whole log again.
func (l *Listing) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, (*sentListing)(l)); err != nil {
		return err
	}
	for i, row := range l.Changed {
		index, err := strconv.Atoi(row.Log)
		if err != nil || index < 0 || index >= len(l.Logs) {
			return fmt.Errorf("the listing has no log %q", row.Log)
		}
		l.Changed[i].Log = strings.Join(l.Logs[index], row.ID)
	}
	return nil
}
