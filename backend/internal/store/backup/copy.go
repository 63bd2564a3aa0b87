package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"time"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// clockStep is the coarsest that a drive keeps times.
	clockStep = 2 * time.Second
	// smallBytes is the most that is read at once, which keeps a file that DSH replaces open for an instant only.
	smallBytes = 4 << 20
)

// copier brings one file into a Draft.
type copier struct {
	*Draft
	Source
	aside  bool
	old    File
	hasOld bool

	content io.ReaderAt
	file    File
	keptOld bool
}

// unreadError is about the home's file, not about the drive.
type unreadError struct{ error }

func (u unreadError) Unwrap() error { return u.error }

func (c *copier) placeOf(file File) string {
	if file.Aside {
		return file.earlier()
	}
	return file.latest()
}

// isOwn says that the earlier copy is still where this backup wants it.
func (c *copier) isOwn() bool {
	return c.hasOld && c.old.Aside == c.aside && (c.aside || c.isInLatest(c.Path))
}

func (c *copier) isUnchanged() bool {
	return c.isOwn() && !c.Recheck && !c.old.Recent && !c.leftOver[c.Path] &&
		fsx.StampOf(c.From) == fsx.Stamp{Size: c.old.SourceBytes, Modified: c.old.Modified} &&
		fsx.StampOf(c.Set.join(c.placeOf(c.old))) == fsx.Stamp{Size: c.old.Bytes, Modified: c.old.CopiedAt}
}

func (d *Draft) take(ctx context.Context, c *copier) error {
	if !d.Set.Exists() {
		return ErrAway.New("path", string(d.Set))
	}
	err := c.read(func() error { return c.write(ctx) })
	unread, isHomes := errors.AsType[unreadError](err)
	if err != nil && !isHomes {
		return err
	}
	d.locked(func() {
		if !isHomes {
			d.File[c.Path] = c.file
			return
		}
		// One that has been deleted or moved since it was listed is no failure.
		if !errors.Is(unread, fs.ErrNotExist) {
			d.Unread = append(d.Unread, unread.error)
		}
		if c.hasOld {
			d.File[c.Path] = c.old
			d.copyUnfinished = d.copyUnfinished || c.keptOld || d.leftOver[c.Path]
		}
	})
	if isHomes && !c.hasOld && !c.aside && d.leftOver[c.Path] {
		return d.retire(c.Path)
	}
	return nil
}

// read has the home's file at hand while work runs.
func (c *copier) read(work func() error) error {
	if !c.IsLog {
		fsx.AwaitSaves(c.From)
	}
	source, err := fsx.Open(c.From)
	if err != nil {
		return unreadError{err}
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return unreadError{err}
	}
	c.content, c.file = source, File{
		Path: c.Path, Bytes: info.Size(), Since: c.ID[len(idTime)+1:], Aside: c.aside, Executable: info.Mode()&0o100 != 0,
		Modified: info.ModTime().UnixNano(), SourceBytes: info.Size(), Recent: time.Since(info.ModTime()).Abs() < clockStep,
	}
	if c.IsLog {
		c.file.Bytes, c.file.Misframed, err = sessionlog.WholeBytes(c.Path, source, info.Size())
	} else if info.Size() <= smallBytes {
		whole := make([]byte, info.Size())
		_, err = io.ReadFull(source, whole)
		c.content = bytes.NewReader(whole)
		_ = source.Close()
	}
	if err != nil {
		return c.unread(err)
	}
	return work()
}

func (c *copier) unread(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return unreadError{wording.New("backup-file-changed", "path", c.From)}
	}
	return unreadError{wording.Of(err)}
}

// ReadAt marks the errors of the home's file, which reach take through the writing of its copy.
func (c *copier) ReadAt(into []byte, offset int64) (int, error) {
	count, err := c.content.ReadAt(into, offset)
	if count < len(into) {
		return count, c.unread(err)
	}
	return count, nil
}

// part streams the home's file between two offsets, and adds that to a sum.
func (c *copier) part(ctx context.Context, sum hash.Hash, from, to int64) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := pour(ctx, io.MultiWriter(sum, out), io.NewSectionReader(c, from, to-from))
		return err
	}
}

func (c *copier) write(ctx context.Context) error {
	sum, grown, isOwn := sha256.New(), false, c.isOwn()
	if isOwn && c.old.Bytes <= c.file.Bytes {
		if err := c.part(ctx, sum, 0, c.old.Bytes)(io.Discard); err != nil {
			return err
		}
		// Half of any other file, as a kill could leave it in latest/, might stop DSH.
		if grown = hexOf(sum) == c.old.SHA256 && (c.IsLog || c.old.Bytes == c.file.Bytes); grown {
			c.file.Since = c.old.Since
		}
	}
	at, err := c.Set.reach(c.placeOf(c.file))
	if err != nil {
		return err
	}
	var kept int64
	switch {
	case grown:
		// A copy that is damaged is written anew, which mends the earlier backups too.
		if err = c.Before.Copy(ctx, io.Discard, c.old); err == nil {
			kept = c.old.Bytes
		} else if isLost(err) {
			err, grown = nil, false
		}
	case isOwn && !c.aside && !fsx.IsAbsent(at):
		err = c.keepOld(at)
	case c.leftOver[c.Path] && fsx.Exists(at) && fsx.StampOf(at).Size == c.file.Bytes:
		// A first backup that was cut short need not be sent again.
		sum.Reset()
		err = c.part(ctx, sum, 0, c.file.Bytes)(io.Discard)
		if there, _ := fsx.Hash(at); there == hexOf(sum) {
			kept, grown = c.file.Bytes, true
		}
	}
	if err != nil {
		return err
	}
	if !grown {
		sum.Reset()
		err = c.writer.WriteStream(at, c.part(ctx, sum, 0, c.file.Bytes))
	} else if kept < c.file.Bytes || fsx.StampOf(at).Size != kept {
		err = c.writer.Extend(at, kept, c.part(ctx, sum, kept, c.file.Bytes))
	}
	if err != nil {
		return err
	}
	c.finish(at, !grown || kept < c.file.Bytes)
	c.file.SHA256 = hexOf(sum)
	c.locked(func() { c.Added += c.file.Bytes - kept })
	return nil
}

// keepOld copies, where a rename would leave latest/ without the file for a moment, or for good if the next step failed.
func (c *copier) keepOld(at string) error {
	kept, err := c.Set.reach(c.old.earlier())
	if err != nil {
		return err
	}
	if !fsx.IsAbsent(kept) {
		return &fs.PathError{Op: "write", Path: kept, Err: fs.ErrExist}
	}
	c.keptOld = true
	return c.writer.WriteStream(kept, fsx.From(at))
}

// finish gives the copy what a copy by hand should bring back. Not every drive keeps either.
func (c *copier) finish(at string, written bool) {
	if written {
		_ = c.writer.SetTime(at, time.Unix(0, c.file.Modified))
	}
	if info, err := os.Stat(at); err == nil {
		c.file.CopiedAt = info.ModTime().UnixNano()
	}
	if c.file.Executable {
		_ = c.writer.SetMode(at, 0o700)
	}
}
