// Package snapshot reads a conversation's history-file folder, where the old bytes of changed files are kept.
// The forge and Keeper's bridge both write there.
package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/fsx"
)

// FolderName is the folder's name inside a conversation's folder.
const FolderName = "history-file"

// Tally is what a folder's manifest and blobs add up to.
type Tally struct {
	Blobs   int
	Records int
	// LastAt is the time of the newest record, or 0.
	LastAt int64
}

// Count tallies a folder.
func Count(folder string) Tally {
	records, _ := Read(folder)
	tally := Tally{Records: len(records)}
	blobs, _ := os.ReadDir(filepath.Join(folder, "blobs"))
	for _, blob := range blobs {
		if !blob.IsDir() {
			tally.Blobs++
		}
	}
	for _, record := range records {
		tally.LastAt = max(tally.LastAt, record.Time)
	}
	return tally
}

// Sum is the name of a blob with these bytes.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Bytes gives the old bytes that a record names, if they are still there and whole.
func (r *Record) Bytes() ([]byte, bool) {
	if r.Before.Sum == "" {
		return nil, false
	}
	path := filepath.Join(r.folder, "blobs", r.Before.Sum)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	data, err := fsx.ReadFile(path)
	return data, err == nil && Sum(data) == r.Before.Sum
}
