// Package checkpoint records whole workspaces, and keeps the list of which tool ran between which two records.
//
// A checkpoint is the SHA-256 of its top folder's tree. Trees and contents lie compressed in the packs of their
// workspace's store, so an unchanged folder or file costs nothing.
package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
)

const formatVersion = 1

// Sum names a content or a tree by its SHA-256.
type Sum [sha256.Size]byte

func (s Sum) String() string { return hex.EncodeToString(s[:]) }

// IsZero says that it names nothing.
func (s Sum) IsZero() bool { return s == Sum{} }

// MarshalText gives it in hexadecimal.
func (s Sum) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText is the opposite of MarshalText.
func (s *Sum) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(s)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(s[:], text)
	return err
}

// Kind says what is at a path. The numbers are stored.
type Kind byte

// The kinds. Only a File, a Link and a Folder have their content in the store.
const (
	Absent Kind = iota
	File
	Link
	Folder
	// Large is a file over the size limit, and Unreadable one that could not be read. The Sum is their StampSum.
	Large
	Unreadable
	// Excluded is a folder that was not entered: it is ignored, is DSH's home, or could not be listed.
	Excluded
	// Repository stands for .git. Its Sum changes when HEAD moves.
	Repository
	// Special is a pipe, a socket, a device or a junction.
	Special
)

func (k Kind) isStored() bool { return k == File || k == Link || k == Folder }

// Entry is one name in a folder. The zero Entry is Absent.
type Entry struct {
	Name string
	Kind Kind
	Mode fs.FileMode
	Size int64
	Sum  Sum
}

// StampSum identifies a file whose bytes are not read, by its size and its time in nanoseconds.
func StampSum(size, modified int64) Sum {
	return sha256.Sum256(binary.AppendVarint(binary.AppendVarint(nil, size), modified))
}

func (e *Entry) appendTo(tree []byte) []byte {
	tree = appendField(append(tree, byte(e.Kind)), e.Name)
	tree = binary.AppendUvarint(binary.AppendUvarint(tree, uint64(e.Mode)), uint64(e.Size))
	return append(tree, e.Sum[:]...)
}

// parseTree gives a folder's entries, which are sorted by name.
func parseTree(tree []byte) (entries []Entry, whole bool) {
	for in := (decoder{rest: tree}); len(in.rest) > 0; {
		kind, name, mode, size, sum := in.take(1), in.field(), in.number(), in.number(), in.take(sha256.Size)
		if in.failed {
			return nil, false
		}
		entries = append(entries, Entry{string(name), Kind(kind[0]), fs.FileMode(mode).Perm(), int64(size), Sum(sum)})
	}
	return entries, true
}

func appendField[T string | []byte](out []byte, field T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(field))), field...)
}

// decoder reads numbers, and fields that start with their length. After a failure it has nothing left.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) take(count uint64) (taken []byte) {
	if count > uint64(len(d.rest)) {
		d.rest, d.failed = nil, true
		return nil
	}
	taken, d.rest = d.rest[:count], d.rest[count:]
	return taken
}

func (d *decoder) number() uint64 {
	number, length := binary.Uvarint(d.rest)
	if length <= 0 {
		d.rest, d.failed = nil, true
		return 0
	}
	d.rest = d.rest[length:]
	return number
}

func (d *decoder) field() []byte { return d.take(d.number()) }
