package transfer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// archive is an export that is being read. All in it is untrusted.
type archive struct {
	*lazyFile
	members map[string]*member
	// bytes is the members' unpacked size.
	bytes   uint64
	index   index
	entries []entry
}

type entry struct {
	bin.Manifest
	folder string
	// names has the files of each part, by the part's name.
	names map[string][]string

	// An entry of a backup has its cache records at hand. It may replace what the home has, but for the members that stay.
	backup  string
	records []projcache.Copy
	stays   map[string]bool
	// goesBack names those that lose turns.
	goesBack map[string]bool
}

// openArchive checks all that it can without reading a conversation.
func openArchive(name string) (*archive, error) {
	a := &archive{lazyFile: &lazyFile{path: name}, members: map[string]*member{}}
	defer a.close()
	if err := a.list(); err != nil {
		return nil, err
	}
	if err := a.readIndex(); err != nil {
		return nil, err
	}
	for _, folder := range a.index.Entries {
		if err := a.readEntry(folder); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *archive) refuse(code, member string) error {
	return wording.New(code, "path", a.path, "member", member)
}

func (a *archive) damaged(cause error) error {
	if _, explained := errors.AsType[*wording.Reason](cause); fsx.IsUnreadable(cause) || explained {
		return cause
	}
	return wording.New("import-damaged", "path", a.path, "detail", cause.Error())
}

func (a *archive) readIndex() error {
	if a.members[indexName] == nil {
		return a.refuse("import-foreign", "")
	}
	err := a.readJSON(indexName, &a.index)
	switch {
	case a.index.Version > formatVersion:
		return fsx.ErrTooNew.New("path", a.path, "version", strconv.Itoa(a.index.Version))
	case err != nil:
		return err
	case a.index.Format != formatName:
		return a.refuse("import-foreign", "")
	}
	if folder, found := repeated(a.index.Entries, path.Clean); found {
		return a.refuse("import-repeated", folder)
	}
	maps.DeleteFunc(a.index.Files, isClutter)
	a.findRenamed()
	for name, sum := range a.index.Files {
		if member := a.members[name]; member == nil || int64(member.size) != sum.Bytes {
			return a.refuse("import-altered", name)
		}
	}
	return nil
}

// repeated finds a key that two of these share.
func repeated[T any](all []T, keyOf func(T) string) (key string, found bool) {
	seen := map[string]bool{}
	for _, one := range all {
		if key = keyOf(one); seen[key] {
			return key, true
		}
		seen[key] = true
	}
	return "", false
}

func (a *archive) readEntry(folder string) error {
	read, name := entry{folder: folder, names: map[string][]string{}}, path.Join(folder, bin.ManifestFile)
	if err := a.readJSON(name, &read.Manifest); err != nil {
		return err
	}
	if id, found := repeated(read.Parts, func(part bin.Part) string { return part.ID }); found {
		return a.refuse("import-repeated", id)
	}
	_, shareFiles := repeated(read.Parts, func(part bin.Part) string { return part.Name })
	sound := fsx.IsPlain(folder) && !shareFiles && read.Kind == bin.Conversation &&
		len(read.Parts) > 0 && len(read.Parts) == len(read.Members) && read.ID == read.Parts[0].ID
	for i, part := range read.Parts {
		sound = sound && part.ID != "" && part.ID == read.Members[i].ID
	}
	maps.DeleteFunc(read.Files, isClutter)
	for inEntry, sum := range read.Files {
		sound = sound && fsx.IsPlain(inEntry) && sum == a.index.Files[path.Join(folder, inEntry)]
		if part, inPart, found := strings.Cut(inEntry, "/"); found {
			read.names[part] = append(read.names[part], inPart)
		}
	}
	slices.Sort(read.Attachments)
	read.Attachments = slices.DeleteFunc(slices.Compact(read.Attachments), func(attachment string) bool {
		return isClutter(attachment, a.index.Files[attachment])
	})
	for _, attachment := range read.Attachments {
		sound = sound && isAttachment(attachment, a.index.Files[attachment].SHA256)
	}
	if !sound {
		return a.refuse("import-altered", name)
	}
	a.entries = append(a.entries, read)
	return nil
}

func (a *archive) readJSON(name string, value any) error {
	if member := a.members[name]; member != nil && member.size > maxDocumentBytes {
		return wording.New("file-too-large", "path", a.path+": "+name, "limit", "256 MiB")
	}
	var stored bytes.Buffer
	if err := a.stream(name)(&stored); err != nil {
		return err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored.Bytes())
	if fsx.IsTooDeep(text) {
		return fsx.TooDeep(path.Join(a.path, name))
	}
	if err != nil || json.Unmarshal(text, value) != nil {
		return a.refuse("import-altered", name)
	}
	return nil
}

// stream gives a member's bytes, and fails unless they are those that the index lists.
func (a *archive) stream(name string) func(io.Writer) error {
	return func(out io.Writer) error {
		defer a.close()
		if a.members[name] == nil {
			return a.refuse("import-altered", name)
		}
		sum, err := bin.Sum(out, func(out io.Writer) error {
			member, err := a.members[name].open()
			if err != nil {
				return err
			}
			defer member.Close()
			_, err = io.Copy(out, member)
			return err
		})
		if err != nil {
			return a.damaged(err)
		}
		if name != indexName && sum != a.index.Files[name] {
			return a.refuse("import-altered", name)
		}
		return nil
	}
}

func (a *archive) verify(ctx context.Context) error {
	for name := range a.index.Files {
		if err := errors.Join(ctx.Err(), a.stream(name)(io.Discard)); err != nil {
			return err
		}
	}
	return nil
}

// checkLog refuses a log whose header is damaged, or another conversation's.
func (a *archive) checkLog(member, id string) error {
	if a.members[member] == nil {
		return a.refuse("import-altered", member)
	}
	defer a.close()
	log, err := a.members[member].open()
	if err != nil {
		return a.damaged(err)
	}
	defer log.Close()
	name := a.path + ": " + member
	header, fault := sessionlog.HeaderIn(name, log)
	return moves.CheckHeader(name, id, header, fault)
}

func (a *archive) extract(writer fsx.Writer, from entry, part bin.Part, dir string) error {
	for _, name := range from.names[part.Name] {
		member, target := path.Join(from.folder, part.Name, name), filepath.Join(dir, name)
		if err := writer.WriteStream(target, a.stream(member)); err != nil {
			return err
		}
		// An odd time is no reason to refuse a conversation.
		_ = writer.SetTime(target, a.members[member].modified)
	}
	return writer.MkdirAll(dir)
}
