package bin

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// Placed is what a repair put in the home for the parts that it took out.
type Placed struct {
	Origin      string `json:"origin"`
	Fingerprint string `json:"fingerprint"`
}

// Fingerprint sums up a stray log, or the logs in a folder. It changes when the conversation goes on.
func Fingerprint(root string) string {
	hash := sha256.New()
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (path == root || sessionlog.HasLogSuffix(entry.Name()) && filepath.Dir(path) == root) {
			_ = fsx.From(path)(hash)
		}
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil))
}
