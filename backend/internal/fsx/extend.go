package fsx

import (
	"errors"
	"io"
	"os"
)

// Extend keeps a file's first bytes where they are, and replaces whatever follows them. If it fails, it takes back what
// it added. A stopped process may leave a part of that.
func (w Writer) Extend(path string, kept int64, fill func(io.Writer) error) error {
	if err := w.intercept("extend", path); err != nil {
		return err
	}
	var file *os.File
	err := retryWhileBusy(func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
		return err
	})
	if err != nil {
		return err
	}
	if err = file.Truncate(kept); err == nil {
		err = fill(io.NewOffsetWriter(file, kept))
	}
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		_ = file.Truncate(kept)
	}
	return errors.Join(err, file.Close())
}
