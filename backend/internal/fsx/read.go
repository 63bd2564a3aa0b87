package fsx

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-keeper/backend/internal/wording"
)

// maxFileBytes bounds the files that are read whole: settings, registries, manifests and single cache records.
const maxFileBytes = 256 << 20

// ReadFile reads a whole file's bytes.
func ReadFile(path string) ([]byte, error) {
	data, _, err := readFile(path)
	return data, err
}

func readFile(path string) ([]byte, Stamp, error) {
	file, err := Open(path)
	if err != nil {
		return nil, Stamp{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, Stamp{}, err
	}
	if info.Size() > maxFileBytes {
		return nil, Stamp{}, wording.New("file-too-large", "path", path, "limit", "256 MiB")
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(file)
	return data.Bytes(), StampFrom(info), err
}

// ReadText reads a whole file as UTF-8, honouring the byte order mark that Notepad may have added.
func ReadText(path string) ([]byte, error) {
	text, _, err := ReadStampedText(path)
	return text, err
}

// ReadStampedText is ReadText that also stamps the file, as it was just before the reading.
func ReadStampedText(path string) ([]byte, Stamp, error) {
	data, stamp, err := readFile(path)
	text, _, err := asText(data, err)
	return text, stamp, err
}

// asText also says whether there was a byte order mark.
func asText(data []byte, err error) (text []byte, marked bool, _ error) {
	if err != nil || len(data) == 0 || data[0] < utf8.RuneSelf {
		return data, false, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, true, err
}

// IsUnreadable says that an error is the system's about a file, which may pass, and says nothing of what the file holds.
func IsUnreadable(err error) bool {
	_, found := errors.AsType[*fs.PathError](err)
	return found
}

// Child is a quick filepath.Join for a clean folder that is no root, and the name of one of its entries.
func Child(dir, name string) string { return dir + string(filepath.Separator) + name }

// Exists says whether anything is at path, a broken link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsAbsent says that nothing is at path for certain. Unlike !Exists, it is false for a path that cannot be looked at.
func IsAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// IsEmpty says whether path is a folder with nothing in it.
func IsEmpty(path string) bool {
	folder, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	_, err = folder.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// Stamp tells one state of a file from another without reading it. The zero Stamp is a missing file.
type Stamp struct {
	Size     int64
	Modified int64
}

// StampOf stamps a file.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return StampFrom(info)
}

// StampFrom stamps a file that was already looked at.
func StampFrom(info fs.FileInfo) Stamp {
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// Time is when the file was last written.
func (s Stamp) Time() time.Time { return time.Unix(0, s.Modified) }

// Usage is what a file or folder takes up.
type Usage struct {
	Bytes int64
	Files int
	// Newest is the last time that anything in it was written.
	Newest time.Time
}

// Count adds one file or folder, not what is in it.
func (u *Usage) Count(info fs.FileInfo) {
	if !info.IsDir() {
		u.Bytes += info.Size()
		u.Files++
	}
	if info.ModTime().After(u.Newest) {
		u.Newest = info.ModTime()
	}
}

// CountTree adds a file or a whole folder. It follows no link, and passes over what it cannot read.
func (u *Usage) CountTree(path string) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				u.Count(info)
			}
		}
		return nil
	})
}

// Measure gives the Usage of a file or a whole folder.
func Measure(path string) Usage {
	var usage Usage
	usage.CountTree(path)
	return usage
}
