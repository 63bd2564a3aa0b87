package rollback

import (
	"cmp"
	"io/fs"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// Content is what a path holds at one moment. The zero Content is nothing.
type Content struct {
	// Kind is Absent, File, Link or Folder, or says why a checkpoint does not hold it.
	Kind checkpoint.Kind
	// Sum is the SHA-256 of a file's bytes or a link's target. It is empty, and Mode and Size are 0, where that is not known.
	Sum  string
	Mode fs.FileMode
	Size int64
	// Doubt says why Bytes may differ from what the file held.
	Doubt *wording.Reason

	// stamp identifies a file that was not read.
	stamp checkpoint.Sum
	load  func() ([]byte, error)
}

// Bytes gives a file's content or a link's target, or says why that is not known.
func (c Content) Bytes() ([]byte, error) {
	switch {
	case c.load != nil:
		return c.load()
	case c.Kind == checkpoint.Absent || c.Kind == checkpoint.Folder:
		return nil, nil
	case c.Kind == checkpoint.Large:
		return nil, wording.New("checkpoint-file-large")
	case c.Kind == checkpoint.Unreadable:
		return nil, wording.New("checkpoint-file-unread")
	case c.Kind == checkpoint.File:
		return nil, wording.New("rollback-no-old-text")
	}
	return nil, wording.New("checkpoint-file-other")
}

// Is says that both are known to be the same, whatever their modes.
func (c Content) Is(other Content) bool {
	if !c.stamp.IsZero() && c.stamp == other.stamp && (c.Sum == "" || other.Sum == "") {
		return true
	}
	return c.Kind == other.Kind && c.Sum == other.Sum && (c.Sum != "" || c.Kind == checkpoint.Absent || c.Kind == checkpoint.Folder)
}

func (c Content) isUnread() bool {
	return c.Kind == checkpoint.Large || c.Kind == checkpoint.Unreadable
}

func contentIn(reader *checkpoint.Reader, entry checkpoint.Entry) Content {
	content := Content{Kind: entry.Kind, Mode: entry.Mode, Size: entry.Size}
	if entry.Kind == checkpoint.File || entry.Kind == checkpoint.Link {
		content.Sum, content.load = entry.Sum.String(), func() ([]byte, error) { return reader.Bytes(entry.Sum) }
	} else if content.isUnread() {
		content.stamp = entry.Sum
	}
	return content
}

func fileWith(data string, mode fs.FileMode) Content {
	return Content{Kind: checkpoint.File, Sum: sumOf(data), Mode: mode, Size: int64(len(data)), load: func() ([]byte, error) { return []byte(data), nil }}
}

// contentOf converts what a snapshot or the log tells.
func contentOf(s state) Content {
	if s.guessed {
		s = s.doubted(doubtLineEndings)
	}
	if s.absent {
		return Content{Doubt: s.doubt}
	}
	content := Content{Kind: checkpoint.File, Sum: s.sum, Doubt: s.doubt}
	if s.load != nil {
		content.load = func() ([]byte, error) {
			data := s.load()
			if s.doubt == nil && sumOf(data) != s.sum {
				return nil, wording.New("rollback-snapshot-gone")
			}
			return []byte(data), nil
		}
	}
	return content
}

// state is the opposite of contentOf.
func (c Content) state() state {
	if c.Kind == checkpoint.Absent {
		return state{absent: true}
	}
	data, err := c.Bytes()
	if err != nil || c.Kind != checkpoint.File {
		return state{}
	}
	return bytesState(string(data)).doubted(c.Doubt)
}

// Present gives what a path below root holds now, and what a step on it must expect.
func Present(root, path string) (now Content, seen string, err error) {
	seen, info, err := change.Look(root, path)
	switch target, isLink := change.LinkTarget(seen); {
	case err != nil || seen == "":
		return Content{}, "", err
	case isLink:
		now = fileWith(target, 0)
		now.Kind = checkpoint.Link
		return now, seen, nil
	case seen == change.SeenFolder:
		return Content{Kind: checkpoint.Folder, Mode: info.Mode().Perm()}, seen, nil
	}
	return Content{
		Kind: checkpoint.File, Sum: seen, Mode: info.Mode().Perm(), Size: info.Size(),
		stamp: checkpoint.StampSum(info.Size(), info.ModTime().UnixNano()),
		load: func() ([]byte, error) {
			data, err := fsx.ReadFile(path)
			if err == nil && sumOf(string(data)) != seen {
				err = wording.New("file-changed-meanwhile", "path", path)
			}
			return data, err
		},
	}, seen, nil
}

// Step gives the step that puts this content in place of what Present saw. It fails if the content cannot be read.
func (c Content) Step(root, path, seen string) (change.FileStep, error) {
	step := change.FileStep{Path: path, Root: root, Expect: seen, Mode: c.Mode, Exact: true}
	data, err := c.Bytes()
	switch c.Kind {
	case checkpoint.Folder:
		step.Becomes = change.SeenFolder
	case checkpoint.Link:
		step.Becomes, err = change.SeenLink(string(data)), cmp.Or(err, change.CheckName(string(data)))
	case checkpoint.File:
		step.Content = c.Bytes
	default:
	}
	return step, err
}
