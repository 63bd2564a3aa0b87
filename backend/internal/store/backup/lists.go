package backup

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"dsh-keeper/backend/internal/fsx"
)

const (
	// linesPerList keeps what one changed conversation costs small, however many there are.
	linesPerList = 512
	// maxListBytes bounds the text of one list, and maxLists with maxLines that of a backup.
	maxListBytes = 32 << 20
	maxLists     = 1 << 13
	maxLines     = maxLists * linesPerList / 2
	// maxTextBytes bounds the text of all its lists. Checksums keep true ones from shrinking by anything like maxShrinking.
	maxTextBytes = 1 << 30
	maxShrinking = 100
)

// list is a share of a backup's content. It is named by its hash, so that backups have in common those that stay the same.
type list struct {
	Files         []File         `json:"files"`
	Conversations []Conversation `json:"conversations"`

	packedBytes, textBytes int
}

// Backup is a Record with its content.
type Backup struct {
	*Record
	// File goes by path, and Conversation by id.
	File         map[string]File
	Conversation map[string]Conversation
}

var (
	listEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return encoder
	})
	listDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxListBytes))
		return decoder
	})
)

func nameOfList(packed []byte) string { return fmt.Sprintf("%.16x.zst", sha256.Sum256(packed)) }

func (s Set) readPacked(name string) ([]byte, error) {
	if !listName().MatchString(name) {
		return nil, ErrDamaged.New("path", s.join(recordsFolder))
	}
	at, err := s.reach(path.Join(listsFolder, name))
	if err != nil {
		return nil, err
	}
	packed, err := fsx.ReadFile(at)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errMissing.New("path", at)
	case err == nil && nameOfList(packed) != name:
		return nil, ErrDamaged.New("path", at)
	}
	return packed, err
}

func (s Set) readList(name string) (read list, err error) {
	packed, err := s.readPacked(name)
	if err != nil {
		return read, err
	}
	text, err := listDecoder().DecodeAll(packed, nil)
	if err != nil || fsx.IsTooDeep(text) || json.Unmarshal(text, &read) != nil || slices.ContainsFunc(read.Files, func(f File) bool { return !f.isSound() }) {
		return list{}, ErrDamaged.New("path", s.join(path.Join(listsFolder, name)))
	}
	read.packedBytes, read.textBytes = len(packed), len(text)
	return read, nil
}

// Open reads what a backup holds, but none of its files.
func (r *Record) Open() (*Backup, error) {
	if r.Err != nil {
		return nil, r.Err
	}
	b, lines := &Backup{r, map[string]File{}, map[string]Conversation{}}, 0
	damaged := ErrDamaged.New("path", r.Set.join(recordFile(r.ID)))
	packed, text := 0, 0
	for _, name := range r.Lists {
		read, err := r.Set.readList(name)
		if err != nil {
			return nil, err
		}
		if packed, text = packed+read.packedBytes, text+read.textBytes; text > min(maxListBytes+maxShrinking*packed, maxTextBytes) {
			return nil, damaged
		}
		for _, file := range read.Files {
			b.File[file.Path] = file
		}
		for _, c := range read.Conversations {
			b.Conversation[c.ID] = c
		}
		lines += len(read.Files) + len(read.Conversations)
		if lines != len(b.File)+len(b.Conversation) || lines > maxLines || len(r.Lists) > maxLists {
			return nil, damaged
		}
	}
	for _, c := range b.Conversation {
		if _, listed := b.File[c.Log]; !listed || c.ID == "" {
			return nil, damaged
		}
	}
	return b, nil
}

// Families gives each conversation with its subagents after it, in their workspaces' order.
func (b *Backup) Families() (families [][]Conversation) {
	subagents := map[string][]Conversation{}
	for _, c := range slices.SortedFunc(maps.Values(b.Conversation), func(a, b Conversation) int {
		return cmp.Or(cmp.Compare(b.FromEnd, a.FromEnd), cmp.Compare(a.ID, b.ID))
	}) {
		if root, found := b.Conversation[c.Root]; found && root.Root == "" {
			subagents[c.Root] = append(subagents[c.Root], c)
		} else {
			families = append(families, []Conversation{c})
		}
	}
	for i, family := range families {
		families[i] = append(family, subagents[family[0].ID]...)
	}
	return families
}

// Wish says what to bring back of a backup, and where.
type Wish struct {
	// Action names the items of the plan.
	Action   string
	Families [][]Conversation
	// GoBack replaces the first of each family even where the home has newer turns.
	GoBack bool
	// Compressed says how the home's logs are stored afterwards.
	Compressed bool
	// Folders maps the backup's folders to this machine's, and Folder takes all others.
	Folder  string
	Folders map[string]string
}

// Folders gives the files by their folder.
func (b *Backup) Folders() map[string][]File {
	folders := map[string][]File{}
	for _, name := range slices.Sorted(maps.Keys(b.File)) {
		folders[path.Dir(name)] = append(folders[path.Dir(name)], b.File[name])
	}
	return folders
}

// writeLists completes the Record, and writes those of its lists that the Set lacks. It gives their size.
func (b *Backup) writeLists(writer fsx.Writer) (added int64, err error) {
	count := 1
	for count*linesPerList < len(b.File)+len(b.Conversation) {
		count *= 2
	}
	lists := make([]list, count)
	listFor := func(name string) *list { return &lists[crc32.ChecksumIEEE([]byte(name))%uint32(count)] }
	b.Conversations, b.Files, b.Bytes, b.Lists = len(b.Families()), len(b.File), 0, nil
	for _, name := range slices.Sorted(maps.Keys(b.File)) {
		listFor(name).Files = append(listFor(name).Files, b.File[name])
		b.Bytes += b.File[name].Bytes
	}
	for _, id := range slices.Sorted(maps.Keys(b.Conversation)) {
		c := b.Conversation[id]
		listFor(c.Log).Conversations = append(listFor(c.Log).Conversations, c)
	}
	for _, one := range lists {
		text, err := json.Marshal(one)
		if err != nil {
			return added, err
		}
		packed := listEncoder().EncodeAll(text, nil)
		name := nameOfList(packed)
		b.Lists = append(b.Lists, name)
		if stored, _ := b.Set.readPacked(name); bytes.Equal(stored, packed) {
			continue
		}
		at, err := b.Set.reach(path.Join(listsFolder, name))
		if err == nil {
			err = writer.WriteFile(at, packed)
		}
		if err != nil {
			return added, err
		}
		added += int64(len(packed))
	}
	return added, nil
}
