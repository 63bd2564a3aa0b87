package checkpoint

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/fsx"
)

// A pack is a zstd frame for each object, then a row for each in the order of their sums, then the footer.
const (
	packSuffix  = ".pack"
	packMagic   = "DSHKPAK1"
	damagedFile = "damaged"
	// A row is a sum, an offset and a length. The footer is the number of rows, their CRC-32 and packMagic.
	rowBytes    = sha256.Size + 8 + 4
	footerBytes = 4 + 4 + 8
	// Most objects are small, and every core waits while one is written.
	writeBytes = 256 << 10
)

var errBadPack = errors.New("not a whole pack")

type pack struct {
	path string
	size int64
	rows []byte
	// starts has the first row of each bucket. Sums are spread evenly, so a bucket holds about one.
	starts []uint32
}

// object is where one content or tree lies in a pack.
type object struct {
	sum            Sum
	offset, length int64
}

func (p *pack) count() int { return len(p.rows) / rowBytes }

func (p *pack) object(i int) object {
	row := p.rows[i*rowBytes:]
	return object{Sum(row), int64(binary.BigEndian.Uint64(row[sha256.Size:])), int64(binary.BigEndian.Uint32(row[sha256.Size+8:]))}
}

// index lets find go straight to a sum's row, since every checkpoint looks up every file.
func (p *pack) index() {
	p.starts = make([]uint32, 0, p.count()+1)
	for i := range p.count() {
		for bucket := p.bucket(p.rows[i*rowBytes:]); len(p.starts) <= bucket; {
			p.starts = append(p.starts, uint32(i))
		}
	}
}

func (p *pack) bucket(sum []byte) int {
	return int(uint64(binary.BigEndian.Uint32(sum)) * uint64(p.count()) >> 32)
}

func (p *pack) find(sum Sum) (int, bool) {
	if bucket := p.bucket(sum[:]); bucket < len(p.starts) {
		for i := int(p.starts[bucket]); i < p.count() && p.bucket(p.rows[i*rowBytes:]) == bucket; i++ {
			if Sum(p.rows[i*rowBytes:]) == sum {
				return i, true
			}
		}
	}
	return 0, false
}

func openPack(path string) (*pack, error) {
	file, err := fsx.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var footer [footerBytes]byte
	if info.Size() < footerBytes {
		return nil, errBadPack
	}
	if _, err := file.ReadAt(footer[:], info.Size()-footerBytes); err != nil {
		return nil, err
	}
	length := int64(binary.BigEndian.Uint32(footer[:])) * rowBytes
	if string(footer[8:]) != packMagic || length > info.Size()-footerBytes {
		return nil, errBadPack
	}
	p := &pack{path: path, size: info.Size(), rows: make([]byte, length)}
	if _, err := file.ReadAt(p.rows, p.size-footerBytes-length); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(p.rows) != binary.BigEndian.Uint32(footer[4:]) {
		return nil, errBadPack
	}
	p.index()
	return p, nil
}

// frame reads an object as it is stored.
func (p *pack) frame(file io.ReaderAt, o object) ([]byte, error) {
	if o.offset < 0 || o.offset+o.length > p.size {
		return nil, errBadPack
	}
	frame := make([]byte, o.length)
	_, err := file.ReadAt(frame, o.offset)
	return frame, err
}

// packs are all those of a store that could be opened, the one with the most objects first.
type packs struct {
	writer fsx.Writer
	dir    string
	whole  []*pack
	// damaged are the paths of those that never can be, and err says why one cannot be read now.
	damaged []string
	err     error
	// last is the highest number that a pack has.
	last int
}

func openPacks(writer fsx.Writer, dir string) *packs {
	all := &packs{writer: writer, dir: dir}
	names, err := os.ReadDir(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		all.err = err
	}
	for _, name := range names {
		var number int
		if _, err := fmt.Sscanf(name.Name(), "%d"+packSuffix, &number); err != nil {
			continue
		}
		all.last = max(all.last, number)
		path := filepath.Join(dir, name.Name())
		switch p, err := openPack(path); {
		case err == nil:
			all.whole = append(all.whole, p)
		case errors.Is(err, errBadPack):
			all.damaged = append(all.damaged, path)
		default:
			all.err = err
		}
	}
	slices.SortStableFunc(all.whole, func(a, b *pack) int { return cmp.Compare(b.count(), a.count()) })
	return all
}

func (all *packs) find(sum Sum) (*pack, object) {
	for _, p := range all.whole {
		if i, found := p.find(sum); found {
			return p, p.object(i)
		}
	}
	return nil, object{}
}

func (all *packs) has(sum Sum) bool {
	p, _ := all.find(sum)
	return p != nil
}

// packWriter takes objects from several goroutines, each once.
type packWriter struct {
	mutex   sync.Mutex
	out     io.Writer
	objects []object
	claimed map[Sum]bool
	size    int64
	err     error
}

// claim says whether the caller is the first to bring this object.
func (w *packWriter) claim(sum Sum) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	first := !w.claimed[sum]
	w.claimed[sum] = true
	return first
}

func (w *packWriter) add(sum Sum, frame []byte) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil {
		_, w.err = w.out.Write(frame)
		w.objects, w.size = append(w.objects, object{sum, w.size, int64(len(frame))}), w.size+int64(len(frame))
	}
}

var errNothingNew = errors.New("the pack would be empty")

// write adds a pack with what fill brings, and gives its size. If that is nothing, there is no new pack.
func (all *packs) write(fill func(*packWriter) error) (int64, error) {
	p := &pack{path: filepath.Join(all.dir, fmt.Sprintf("%06d%s", all.last+1, packSuffix))}
	err := all.writer.WriteStream(p.path, func(file io.Writer) error {
		out := bufio.NewWriterSize(file, writeBytes)
		w := &packWriter{out: out, claimed: map[Sum]bool{}}
		if err := fill(w); err != nil || w.err != nil || len(w.objects) == 0 {
			return cmp.Or(err, w.err, errNothingNew)
		}
		slices.SortFunc(w.objects, func(a, b object) int { return bytes.Compare(a.sum[:], b.sum[:]) })
		p.rows = make([]byte, 0, len(w.objects)*rowBytes+footerBytes)
		for _, o := range w.objects {
			p.rows = binary.BigEndian.AppendUint64(append(p.rows, o.sum[:]...), uint64(o.offset))
			p.rows = binary.BigEndian.AppendUint32(p.rows, uint32(o.length))
		}
		end := binary.BigEndian.AppendUint32(p.rows, uint32(len(w.objects)))
		end = append(binary.BigEndian.AppendUint32(end, crc32.ChecksumIEEE(p.rows)), packMagic...)
		p.size = w.size + int64(len(end))
		_, err := out.Write(end)
		return cmp.Or(err, out.Flush())
	})
	switch {
	case errors.Is(err, errNothingNew):
		return 0, nil
	case err != nil:
		return 0, err
	}
	p.index()
	all.whole, all.last = append(all.whole, p), all.last+1
	return p.size, nil
}

// repack replaces packs by one with the objects to keep. The old ones go only once the new one is whole.
func (all *packs) repack(old []*pack, keep func(Sum) bool) error {
	_, err := all.write(func(w *packWriter) error {
		for _, p := range old {
			if err := p.copyTo(w, keep); err != nil {
				return err
			}
		}
		return nil
	})
	for _, p := range old {
		if err == nil {
			err = all.writer.Remove(p.path)
		}
	}
	return err
}

// mend drops the objects with other bytes than they had, once a Reader has met one. A checkpoint would otherwise go on
// relying on them, and never store those files again.
func mend(writer fsx.Writer, dir string) error {
	mark := filepath.Join(dir, damagedFile)
	if !fsx.Exists(mark) {
		return nil
	}
	all := openPacks(writer, dir)
	for _, p := range slices.Clone(all.whole) {
		bad := map[Sum]bool{}
		for i := range p.count() {
			if _, err := p.read(p.object(i)); errors.Is(err, ErrDamaged) {
				bad[p.object(i).sum] = true
			}
		}
		if len(bad) == 0 {
			continue
		}
		if err := all.repack([]*pack{p}, func(sum Sum) bool { return !bad[sum] }); err != nil {
			return err
		}
	}
	return writer.Remove(mark)
}

func (p *pack) copyTo(w *packWriter, keep func(Sum) bool) error {
	file, err := fsx.Open(p.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var kept []object
	for i := range p.count() {
		if o := p.object(i); keep(o.sum) && w.claim(o.sum) {
			kept = append(kept, o)
		}
	}
	slices.SortFunc(kept, func(a, b object) int { return cmp.Compare(a.offset, b.offset) })
	for _, o := range kept {
		frame, err := p.frame(file, o)
		if err != nil {
			return err
		}
		w.add(o.sum, frame)
	}
	return nil
}
