package window

import (
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/wording"
)

// Startup is what the page needs before it draws anything.
type Startup struct {
	// Home is the folder that is open, or the one that was tried.
	Home string `json:"home"`
	// Problem says why no home is open, and is null when one is.
	Problem *wording.Reason `json:"problem"`
	Sample  bool            `json:"sample"`
	// Picked says that the home was chosen in the window, not found by DSH's rule.
	Picked bool `json:"picked"`
	// Version is what --version prints.
	Version string `json:"version"`
	// Platform is windows, linux or darwin.
	Platform string `json:"platform"`
	// SystemLanguage is en or zh-CN.
	SystemLanguage string                  `json:"systemLanguage"`
	Preferences    preferences.Preferences `json:"preferences"`
}

// Progress is the payload of the "progress" event, and the answer of Homes.Reading.
type Progress struct {
	// Work is reading (logs, for a list), checking (them, for damage), starting (DSH, on a copy), changing, or backups (taking or verifying them).
	Work  string `json:"work"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}
