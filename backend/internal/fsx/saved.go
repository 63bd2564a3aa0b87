package fsx

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"
)

// DSH saves a file by renaming a temporary one over it, with no second try. On Windows that fails while anyone has the
// old file open, even with delete sharing.

const (
	pieceBytes = 1 << 20
	// longestSave is how long a save is waited for. A temporary file that has lain still for longer was left by a crash.
	longestSave = 2 * time.Second
)

var dshTemporary = regexp.MustCompile(`^\.[-0-9a-f]{36}\.tmp$`)

// AwaitSaves returns when DSH is saving nothing beside path. A save that begins then has still to write and sync its
// file, which leaves time for a short read. Only Windows needs this.
func AwaitSaves(path string) {
	if runtime.GOOS != "windows" {
		return
	}
	for began := time.Now(); isSaving(filepath.Dir(path)) && time.Since(began) < longestSave; {
		time.Sleep(time.Millisecond)
	}
}

func isSaving(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !dshTemporary.MatchString(entry.Name()) {
			return false
		}
		// One that has just gone may already have a successor.
		stamp := StampOf(filepath.Join(folder, entry.Name()))
		return stamp == Stamp{} || time.Since(stamp.Time()).Abs() < longestSave
	})
}

// Pieces reads a large file that DSH may replace, and has it open only while it copies the next piece.
// It gives ErrChanged once the file is no longer the one that it began with.
type Pieces struct {
	path   string
	first  fs.FileInfo
	offset int64
	buffer []byte
	unread []byte
}

// InPieces copies the first piece.
func InPieces(path string) (*Pieces, error) {
	pieces := &Pieces{path: path}
	return pieces, pieces.next()
}

func (p *Pieces) Read(into []byte) (int, error) {
	if len(p.unread) == 0 {
		if p.offset == p.first.Size() {
			return 0, io.EOF
		}
		if err := p.next(); errors.Is(err, fs.ErrNotExist) {
			return 0, ErrChanged
		} else if err != nil {
			return 0, err
		}
	}
	count := copy(into, p.unread)
	p.unread = p.unread[count:]
	return count, nil
}

func (p *Pieces) next() error {
	AwaitSaves(p.path)
	file, err := Open(p.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case p.first == nil:
		p.first, p.buffer = info, make([]byte, min(info.Size(), pieceBytes))
	case StampFrom(info) != StampFrom(p.first) || !os.SameFile(info, p.first):
		return ErrChanged
	}
	count, err := file.ReadAt(p.buffer[:min(info.Size()-p.offset, pieceBytes)], p.offset)
	if errors.Is(err, io.EOF) {
		return ErrChanged
	}
	p.unread, p.offset = p.buffer[:count], p.offset+int64(count)
	return err
}
