// Package sessionlog reads and writes DSH's conversation logs: formats 0 to 4, compressed or plain.
package sessionlog

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/lazy"
)

// NewestFormat is the highest log format that Keeper understands. A higher one is never changed.
const NewestFormat = 4

const compressedSuffix = ".zstd"

// Name is what a log's file name says about it.
type Name struct {
	Format     int
	Compressed bool
}

// ParseName recognises exactly the names that DSH takes for a log.
func ParseName(file string) (Name, bool) {
	file, compressed := strings.CutSuffix(file, compressedSuffix)
	file, isLines := strings.CutSuffix(file, ".jsonl")
	if isLines && file == "session" {
		return Name{Compressed: compressed}, true
	}
	digits, isVersioned := strings.CutPrefix(file, "session.v")
	if !isLines || !isVersioned || digits == "" || digits[0] == '0' || strings.Trim(digits, "0123456789") != "" {
		return Name{}, false
	}
	// Too many digits give the largest int, which is rightly too new.
	format, _ := strconv.Atoi(digits)
	return Name{Format: format, Compressed: compressed}, true
}

var formatInName = lazy.Regexp(`\.v([1-9][0-9]*)\b`)

// ParseCopyName recognises a log's name with anything added, and gives the name that it had. File sync and file managers
// put their mark before the name, before its first or last dot, or after it, in the user's language.
func ParseCopyName(file string) (Name, bool) {
	// What is hidden or temporary is a file system's own, or still being written.
	if _, isLog := ParseName(file); isLog || strings.HasPrefix(file, ".") || strings.HasSuffix(file, ".tmp") {
		return Name{}, false
	}
	file = strings.ToLower(file)
	name := Name{Compressed: isCompressed(file)}
	if match := formatInName().FindStringSubmatch(file); match != nil {
		name.Format, _ = strconv.Atoi(match[1])
	}
	return name, strings.Contains(file, "session") && strings.Contains(file, ".jsonl")
}

func (n Name) String() string {
	file := "session.jsonl"
	if n.Format > 0 {
		file = fmt.Sprintf("session.v%d.jsonl", n.Format)
	}
	if n.Compressed {
		file += compressedSuffix
	}
	return file
}

// Beats says whether DSH reads n rather than other, when one folder holds both.
func (n Name) Beats(other Name) bool {
	if n.Format != other.Format {
		return n.Format > other.Format
	}
	return n.Compressed && !other.Compressed
}

// HasLogSuffix says whether DSH refuses to start when a file of this name lies directly in a project's folder.
func HasLogSuffix(file string) bool {
	return strings.HasSuffix(strings.TrimSuffix(file, compressedSuffix), ".jsonl")
}

func isCompressed(path string) bool { return strings.Contains(filepath.Base(path), compressedSuffix) }
