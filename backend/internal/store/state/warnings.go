package state

import (
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Warnings records what has stopped working since DSH changed, so that each is announced once and outlasts a restart.
type Warnings struct {
	// Capabilities are all that the bridge has had since it was installed.
	Capabilities []string  `json:"capabilities"`
	Warnings     []Warning `json:"warnings"`
}

// Warning is one thing that stopped.
type Warning struct {
	Why       wording.Reason `json:"why"`
	Dismissed bool           `json:"dismissed,omitempty"`
}

func warningsPath(home layout.Home) string { return home.Keeper("warnings.json") }

// ReadWarnings reads the record.
func ReadWarnings(home layout.Home) (record Warnings, err error) {
	_, err = fsx.ReadVersioned(warningsPath(home), formatVersion, &record)
	return record, err
}

// WriteWarnings replaces the record. A file that cannot be read is left as it is.
func WriteWarnings(home layout.Home, record Warnings) error {
	return editDocument(home.Writer, warningsPath(home), map[string]any{"capabilities": record.Capabilities, "warnings": record.Warnings})
}
