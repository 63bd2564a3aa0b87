package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"time"

	"dsh-keeper/backend/internal/fsx"
)

const (
	cacheFile  = "stat.cache"
	cacheMagic = "DSHKSTA1"
	// A file that is saved twice within one tick of its file system's clock keeps its times.
	fineTick, coarseTick = 50 * time.Millisecond, 3 * time.Second
	stampBytes           = 4 * 8
)

// stamp is what the system says of a file without reading it. Times are in nanoseconds.
type stamp struct{ size, modified, changed, id int64 }

func (s stamp) appendTo(out []byte) []byte {
	for _, number := range [...]int64{s.size, s.modified, s.changed, s.id} {
		out = binary.LittleEndian.AppendUint64(out, uint64(number))
	}
	return out
}

// isReliable says that any change after this time gives the file another stamp.
func (s stamp) isReliable(at time.Time) bool {
	tick := fineTick
	if s.modified%int64(10*time.Millisecond) == 0 {
		tick = coarseTick
	}
	return max(s.modified, s.changed) < at.Add(-tick).UnixNano()
}

// statCache has for each folder the name, stamp and sum of its files, in order. It says nothing of what the store holds.
type statCache map[string][]byte

// readCache gives an empty cache for a file that is missing or damaged.
func readCache(path string) statCache {
	cache := statCache{}
	data, _ := fsx.ReadFile(path)
	end := len(data) - crc32.Size
	if end < len(cacheMagic) || string(data[:len(cacheMagic)]) != cacheMagic || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return cache
	}
	for in := (decoder{rest: data[len(cacheMagic):end]}); len(in.rest) > 0; {
		name := string(in.field())
		cache[name] = in.field()
	}
	return cache
}

// fill gives each of a folder's files the sum that it had with the same stamp.
func (c statCache) fill(f *folder) {
	var now [stampBytes]byte
	for in, items := (decoder{rest: c[f.name]}), f.items; len(in.rest) > 0; {
		name, was, sum := in.field(), in.take(stampBytes), in.take(sha256.Size)
		for len(items) > 0 && items[0].Name < string(name) {
			items = items[1:]
		}
		if in.failed || len(items) == 0 {
			return
		}
		if it := &items[0]; it.Name == string(name) && it.Kind == File && string(it.stamp.appendTo(now[:0])) == string(was) {
			it.Sum = Sum(sum)
		}
	}
}

func writeCache(writer fsx.Writer, path string, folders []*folder, began time.Time) error {
	data := []byte(cacheMagic)
	var files []byte
	for _, f := range folders {
		files = files[:0]
		for i := range f.items {
			if it := &f.items[i]; it.Kind == File && it.stamp.isReliable(began) {
				files = append(it.stamp.appendTo(appendField(files, it.Name)), it.Sum[:]...)
			}
		}
		data = appendField(appendField(data, f.name), files)
	}
	return writer.WriteFile(path, binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}
