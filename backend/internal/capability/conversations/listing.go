package conversations

import (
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
}

// MarshalJSON leaves out each row's null, false and zero fields, which are a third of what the page would have to parse.
func (l Listing) MarshalJSON() ([]byte, error) {
	changed, err := json.Marshal(l.Changed, json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]any{
		"version": l.Version, "whole": l.Whole, "changed": jsontext.Value(changed), "removed": l.Removed, "defaults": Conversation{},
	})
}
