package index

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/fsx"
)

// A log's file is the signature, the offset of its Record, its blocks, and the Record in the frame of one more block.
// A block's frame is the two lengths, a checksum, the text and the table.
const (
	// signature ends in the format's version. Raise it whenever a pass would give something else.
	signature   = "dsh-keeper-index-6\n"
	prefixBytes = len(signature) + 8
	frameBytes  = 12
)

var (
	errDamaged = errors.New("an index file is damaged")
	checksums  = crc32.MakeTable(crc32.Castagnoli)
	buffers    = sync.Pool{New: func() any { return new([]byte) }}
)

func checksum(lengths []byte, block *Block) uint32 {
	return crc32.Update(crc32.Update(crc32.Checksum(lengths, checksums), checksums, block.Text), checksums, block.table)
}

// stored is an open file. It is never written again, so another process cannot change it under its reader.
type stored struct {
	*os.File
	record   *Record
	recordAt int64
}

func openStored(path string) (*stored, error) {
	file, err := fsx.Open(path)
	if err != nil {
		return nil, err
	}
	opened := &stored{File: file}
	if err := opened.readRecord(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return opened, nil
}

func (s *stored) readRecord() error {
	var prefix [prefixBytes]byte
	size, err := s.Seek(0, io.SeekEnd)
	if _, readErr := s.ReadAt(prefix[:], 0); err != nil || readErr != nil || string(prefix[:len(signature)]) != signature {
		return errDamaged
	}
	s.recordAt = int64(binary.LittleEndian.Uint64(prefix[len(signature):]))
	if s.recordAt < int64(prefixBytes) || s.recordAt >= size {
		return errDamaged
	}
	return s.frames(s.recordAt, size, func(block *Block) bool {
		s.record = &Record{}
		s.record.code(&codec{reading: true, data: block.table})
		return false
	})
}

func (s *stored) blocks(visit func(*Block) bool) error {
	return s.frames(int64(prefixBytes), s.recordAt, visit)
}

func (s *stored) frames(from, to int64, visit func(*Block) bool) error {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	var frame [frameBytes]byte
	for from < to {
		_, err := s.ReadAt(frame[:], from)
		text, table := int64(binary.LittleEndian.Uint32(frame[:])), int64(binary.LittleEndian.Uint32(frame[4:]))
		if from += frameBytes; err != nil || from+text+table > to {
			return errDamaged
		}
		*buffer = slices.Grow((*buffer)[:0], int(text+table))[:text+table]
		block := Block{Text: (*buffer)[:text], table: (*buffer)[text:]}
		if _, err := s.ReadAt(*buffer, from); err != nil || checksum(frame[:8], &block) != binary.LittleEndian.Uint32(frame[8:]) {
			return errDamaged
		}
		if from += text + table; !visit(&block) {
			break
		}
	}
	return nil
}

// draft is a file that is being written. It only remembers its first error, so that reading goes on.
// Nothing is synced, since the checksums detect a file that a power cut damaged.
type draft struct {
	path string
	file *os.File
	out  *bufio.Writer
	size int64
	err  error
}

func newDraft(path string) *draft {
	folder, pattern := filepath.Dir(path), filepath.Base(path)+".*"+draftSuffix
	d := &draft{path: path, size: int64(prefixBytes)}
	if fsx.InWSL(folder) {
		d.err = fsx.ErrInWSL.New()
		return d
	}
	if d.file, d.err = os.CreateTemp(folder, pattern); errors.Is(d.err, fs.ErrNotExist) {
		// Not MkdirAll: the home may have gone, and Keeper never makes one.
		_, _ = os.Mkdir(filepath.Dir(folder), 0o700), os.Mkdir(folder, 0o700)
		d.file, d.err = os.CreateTemp(folder, pattern)
	}
	if d.err == nil {
		d.out = bufio.NewWriter(io.NewOffsetWriter(d.file, d.size))
	}
	return d
}

func (d *draft) write(block *Block) {
	frame := binary.LittleEndian.AppendUint32(nil, uint32(len(block.Text)))
	frame = binary.LittleEndian.AppendUint32(frame, uint32(len(block.table)))
	for _, part := range [...][]byte{binary.LittleEndian.AppendUint32(frame, checksum(frame, block)), block.Text, block.table} {
		if d.err == nil {
			_, d.err = d.out.Write(part)
			d.size += int64(len(part))
		}
	}
}

func (d *draft) commit(record *Record) error {
	prefix := binary.LittleEndian.AppendUint64([]byte(signature), uint64(d.size))
	var encoded codec
	record.code(&encoded)
	if d.write(&Block{table: encoded.data}); d.err != nil {
		return d.err
	}
	_, err := d.file.WriteAt(prefix, 0)
	if err := cmp.Or(err, d.out.Flush(), d.file.Close()); err != nil {
		return err
	}
	// Windows removes a file that another process is reading, but does not rename onto it.
	_ = os.Remove(d.path)
	if err := os.Rename(d.file.Name(), d.path); err != nil {
		return err
	}
	d.file = nil
	return nil
}

// discard does nothing after a commit.
func (d *draft) discard() {
	if d.file != nil {
		_, _ = d.file.Close(), os.Remove(d.file.Name())
	}
}
