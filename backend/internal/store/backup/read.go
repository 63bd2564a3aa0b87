package backup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"sync"

	"dsh-keeper/backend/internal/fsx"
)

// open finds a file's copy. A backup that is being taken may move it to earlier/ at any time, but never back.
func (s Set) open(file File) (*os.File, error) {
	name := file.earlier()
	if !file.Aside && fsx.IsAbsent(s.join(name)) {
		copied, err := s.openNamed(file.latest())
		if fsx.IsAbsent(s.join(name)) {
			return copied, err
		}
		_ = copied.Close()
	}
	return s.openNamed(name)
}

func (s Set) openNamed(name string) (*os.File, error) {
	at, err := s.reach(name)
	if err != nil {
		return nil, err
	}
	copied, err := fsx.Open(at)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !s.Exists():
		return nil, ErrAway.New("path", string(s))
	case errors.Is(err, fs.ErrNotExist):
		return nil, errMissing.New("path", at)
	}
	return copied, err
}

// Read gives a file's bytes. It fails in place of the end unless they are those that were backed up.
func (b *Backup) Read(file File) (io.ReadCloser, error) {
	copied, err := b.Set.open(file)
	if err != nil {
		return nil, err
	}
	return &checked{copied: copied, rest: io.LimitedReader{R: copied, N: file.Bytes}, sum: sha256.New(), want: file.SHA256}, nil
}

// Copy writes a file's bytes. With an error, they must not be used.
func (b *Backup) Copy(ctx context.Context, out io.Writer, file File) error {
	content, err := b.Read(file)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	_, err = pour(ctx, out, content)
	return err
}

type checked struct {
	copied *os.File
	rest   io.LimitedReader
	sum    hash.Hash
	want   string
}

func (c *checked) Read(into []byte) (int, error) {
	count, err := c.rest.Read(into)
	c.sum.Write(into[:count])
	if errors.Is(err, io.EOF) && (c.rest.N > 0 || hexOf(c.sum) != c.want) {
		err = ErrDamaged.New("path", c.copied.Name())
	}
	return count, err
}

func (c *checked) Close() error { return c.copied.Close() }

func hexOf(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)) }

var buffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// pour is io.Copy that can be cancelled, in pieces that suit a slow drive.
func pour(ctx context.Context, out io.Writer, in io.Reader) (int64, error) {
	buffer, _ := buffers.Get().(*[256 << 10]byte)
	defer buffers.Put(buffer)
	return io.CopyBuffer(struct{ io.Writer }{out}, cancellable{ctx, in}, buffer[:])
}

type cancellable struct {
	ctx context.Context
	in  io.Reader
}

func (c cancellable) Read(into []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.in.Read(into)
}
