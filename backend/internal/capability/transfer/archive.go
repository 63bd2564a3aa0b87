package transfer

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/part/bin"
	"dsh-keeper/backend/internal/wording"
)

// archive is an export that is being read. All in it is untrusted.
type archive struct {
	*lazyFile
	members map[string]*zip.File
	index   index
	entries []entry
}

type entry struct {
	bin.Manifest
	folder string
}

// lazyFile opens again after each close, because a plan outlives the call that made it.
type lazyFile struct {
	path string
	file *os.File
}

func (l *lazyFile) ReadAt(into []byte, offset int64) (_ int, err error) {
	if l.file == nil {
		if l.file, err = fsx.Open(l.path); err != nil {
			return 0, err
		}
	}
	return l.file.ReadAt(into, offset)
}

func (l *lazyFile) close() {
	_ = l.file.Close()
	l.file = nil
}

// openArchive checks all that it can without reading a conversation.
func openArchive(name string) (*archive, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, wording.New("not-a-file", "path", name)
	}
	a := &archive{lazyFile: &lazyFile{path: name}, members: map[string]*zip.File{}}
	defer a.close()
	reader, err := zip.NewReader(a, info.Size())
	if err != nil {
		return nil, a.damaged(err)
	}
	if err := a.list(reader.File); err != nil {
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
	if _, unreadable := errors.AsType[*fs.PathError](cause); unreadable {
		return cause
	}
	return wording.New("import-damaged", "path", a.path, "detail", cause.Error())
}

func (a *archive) list(files []*zip.File) error {
	if len(files) > maxMembers {
		return wording.New("import-too-many", "path", a.path, "limit", strconv.Itoa(maxMembers))
	}
	var total uint64
	for _, file := range files {
		name := strings.TrimSuffix(file.Name, "/")
		total += min(file.UncompressedSize64, maxTotalBytes+1)
		switch {
		case !isPlain(name):
			return a.refuse("import-escapes", file.Name)
		case file.Mode().IsDir():
			continue
		case !file.Mode().IsRegular():
			return a.refuse("import-link", name)
		case total > maxTotalBytes:
			return wording.New("file-too-large", "path", a.path, "limit", "64 GiB")
		case a.members[name] != nil:
			return a.refuse("import-altered", name)
		}
		a.members[name] = file
	}
	return nil
}

func (a *archive) readIndex() error {
	if a.members[indexName] == nil {
		return a.refuse("import-foreign", "")
	}
	err := a.readJSON(indexName, &a.index)
	switch {
	case a.index.Version > formatVersion:
		return wording.New("file-too-new", "path", a.path, "version", strconv.Itoa(a.index.Version))
	case err != nil:
		return err
	case a.index.Format != formatName:
		return a.refuse("import-foreign", "")
	}
	for name, sum := range a.index.Files {
		if member := a.members[name]; member == nil || int64(member.UncompressedSize64) != sum.Bytes {
			return a.refuse("import-altered", name)
		}
	}
	return nil
}

func (a *archive) readEntry(folder string) error {
	read, name := entry{folder: folder}, path.Join(folder, bin.ManifestFile)
	if err := a.readJSON(name, &read.Manifest); err != nil {
		return err
	}
	sound := read.Kind == bin.Conversation && len(read.Parts) > 0 && len(read.Parts) == len(read.Members) && read.ID == read.Parts[0].ID
	for i, part := range read.Parts {
		sound = sound && part.ID != "" && part.ID == read.Members[i].ID
	}
	for inEntry, sum := range read.Files {
		sound = sound && isPlain(inEntry) && sum == a.index.Files[path.Join(folder, inEntry)]
	}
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
	if member := a.members[name]; member != nil && member.UncompressedSize64 > maxDocumentBytes {
		return wording.New("file-too-large", "path", a.path+": "+name, "limit", "256 MiB")
	}
	var text bytes.Buffer
	if err := a.stream(name)(&text); err != nil {
		return err
	}
	if fsx.IsTooDeep(text.Bytes()) {
		return fsx.TooDeep(path.Join(a.path, name))
	}
	if json.Unmarshal(text.Bytes(), value) != nil {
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
			member, err := a.members[name].Open()
			if err == nil {
				_, err = io.Copy(out, member)
			}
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
	log, err := a.members[member].Open()
	if err != nil {
		return a.damaged(err)
	}
	name := a.path + ": " + member
	header, fault := sessionlog.HeaderIn(name, log)
	return moves.CheckHeader(name, id, header, fault)
}

// namesIn gives the files of one of an entry's parts.
func (e entry) namesIn(part bin.Part) (names []string) {
	for inEntry := range e.Files {
		if name, inside := strings.CutPrefix(inEntry, part.Name+"/"); inside {
			names = append(names, name)
		}
	}
	return names
}

func (a *archive) extract(from entry, part bin.Part, dir string) error {
	for _, name := range from.namesIn(part) {
		member, target := path.Join(from.folder, part.Name, name), filepath.Join(dir, name)
		if err := fsx.WriteStream(target, a.stream(member)); err != nil {
			return err
		}
		// An odd time is no reason to refuse a conversation.
		_ = fsx.SetTime(target, a.members[member].Modified)
	}
	return fsx.MkdirAll(dir)
}
