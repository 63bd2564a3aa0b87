// Package bin holds the format of Keeper's bin: a folder for each entry, with all that is needed to put it back.
package bin

import (
	"strings"

	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/wording"
)

const (
	// formatVersion 2 has ProjectFile.Was, which version 1 would misread. An entry with none is written as version 1.
	formatVersion = 2
	formatName    = "dsh-keeper-bin-entry"
)

// The files that an entry has beside its parts.
const (
	ManifestFile = "manifest.json"
	RecordsFile  = "cache.json"
)

// Kind says what an entry holds.
type Kind string

// The kinds of entry.
const (
	Conversation Kind = "conversation"
	Snapshots    Kind = "snapshots"
	// Cleanup holds the ghosts and leftovers of one cleanup.
	Cleanup Kind = "cleanup"
	// Rollback holds the project files that a rewind replaced or took away.
	Rollback Kind = "rollback"
	// Repair holds what a repair replaced or set aside.
	Repair Kind = "repair"
	// Files holds the project files whose paths were taken when their conversation was restored.
	Files Kind = "files"
	// Attachments holds the files of the attachments that one cleanup took.
	Attachments Kind = "attachments"
	// Generations holds a conversation's logs in older formats.
	Generations Kind = "generations"
)

// Manifest describes an entry. It may come from anywhere, so its paths are checked before use.
type Manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Entry   string `json:"entry"`
	Kind    Kind   `json:"kind"`
	// ID is the conversation's, except in a cleanup.
	ID        string `json:"id,omitempty"`
	Title     string `json:"title,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	DeletedAt int64  `json:"deletedAt"`

	Parts        []Part        `json:"parts"`
	Members      []Member      `json:"members,omitempty"`
	ProjectFiles []ProjectFile `json:"projectFiles,omitempty"`
	Placed       []Placed      `json:"placed,omitempty"`
	// Backup is set in a repair that was a restore from that backup.
	Backup string `json:"backup,omitempty"`
	// In an export, Attachments are those that the logs cite, by their paths in the home, and Subagent says that ID is one.
	Attachments []string `json:"attachments,omitempty"`
	Subagent    bool     `json:"subagent,omitempty"`
	// Files lists every file in the entry by its path there. It is null until the entry is sealed.
	Files map[string]Checksum `json:"files"`

	// WaitUntil is when the offer to undo ends, and the entry goes on to the system's bin.
	WaitUntil int64 `json:"waitUntil,omitempty"`
	// Sent is set before the entry leaves for the system's bin. If it is seen again, the user brought it back.
	Sent bool `json:"sent,omitempty"`
	// Refusal says why the system's bin did not take it.
	Refusal *wording.Reason `json:"refusal,omitempty"`
}

// Labelled gives the manifest with its format's name and version.
func (m Manifest) Labelled() Manifest {
	m.Format, m.Version = formatName, 1
	for _, file := range m.ProjectFiles {
		if file.Was != "" {
			m.Version = formatVersion
		}
	}
	return m
}

// Part is a folder or file that was moved into the entry, whole.
type Part struct {
	// Name is its name in the entry, kept short because Windows does not recycle long paths.
	Name string `json:"name"`
	// Origin is where it was, relative to the home and with forward slashes.
	Origin string `json:"origin"`
	// ID is the conversation that it belongs to, if any.
	ID string `json:"id,omitempty"`
}

// Member is what the registry said of a conversation in the entry, with its tags and note.
type Member struct {
	ID       string              `json:"id"`
	Archived bool                `json:"archived"`
	Pinned   bool                `json:"pinned"`
	Place    *registry.Placement `json:"place"`
	label.Labels
	// An export also has these, because the home that it goes to does not know them.
	Cwd      string `json:"cwd,omitempty"`
	Favorite bool   `json:"favorite,omitempty"`
	Locked   bool   `json:"locked,omitempty"`
}

// Flags gives the edits that archive or pin it as it was.
func (m Member) Flags() []registry.Edit {
	switch {
	case m.Archived:
		return []registry.Edit{{Op: registry.Archive, ID: m.ID}}
	case m.Pinned:
		return []registry.Edit{{Op: registry.Pin, ID: m.ID}}
	}
	return nil
}

// Labels gives the tags and note of the conversation that the entry is about.
func (m Manifest) Labels() label.Labels {
	if len(m.Members) == 0 {
		return label.Labels{}
	}
	return m.Members[0].Labels
}

// Checksum identifies a file's content. A link has neither size nor hash.
type Checksum struct {
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// PackagesFolder is the only place outside sessions/ from which a repair takes a part.
const PackagesFolder = "profiles/node_modules"

// IsPackage says whether the part lay there.
func (p Part) IsPackage() bool { return strings.HasPrefix(p.Origin, PackagesFolder+"/") }
