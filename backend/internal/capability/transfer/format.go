// Package transfer writes conversations to a zip, and plans bringing them into a home from one, or from a backup.
//
// The zip holds a bin entry for each conversation, the attachments that their logs cite, and an index of checksums.
package transfer

import (
	"strings"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/store/bin"
)

const (
	formatName    = "dsh-keeper-export"
	formatVersion = 1
	indexName     = "export.json"

	maxDocumentBytes = 256 << 20
)

// These hold for an export and an import alike. A test lowers them.
var (
	maxMembers           = 1_000_000
	maxTotalBytes uint64 = 64 << 30
)

type index struct {
	Format    string `json:"format"`
	Version   int    `json:"version"`
	CreatedAt int64  `json:"createdAt"`
	// Entries are the folders of the entries.
	Entries []string `json:"entries"`
	// Files lists every other member of the zip.
	Files map[string]bin.Checksum `json:"files"`
}

// namedFolder matches the folder of an attachment that has a name of its own.
var namedFolder = lazy.Regexp(`^attachments/v1/files/[0-9a-f]{2}/[0-9a-f]{64}/`)

// isClutter spares an attachment that really has such a name: it lies under its own hash.
func isClutter(name string, sum bin.Checksum) bool {
	return fsx.IsClutter(name) && (sum.SHA256 == "" || !strings.Contains(name, sum.SHA256))
}

// isAttachment says whether a file with this name and SHA-256 may be one. Attachments are shared, so one under
// another's hash would show up in other conversations.
func isAttachment(name, sha256 string) bool {
	digest := layout.ForeignAttachmentDigest(name)
	return digest != "" && fsx.IsPlain(name) && sha256 != "" && (digest == sha256 || namedFolder().MatchString(name))
}
