package wording

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// Of gives any error as a Reason. A file error keeps its path, and its cause in words that a user knows.
func Of(err error) *Reason {
	if err == nil {
		return nil
	}
	if reason, ok := errors.AsType[*Reason](err); ok {
		return reason
	}
	if errors.Is(err, context.Canceled) {
		return New("cancelled")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return ofFile(failure.Path, failure.Err)
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		if errors.Is(failure.Err, errOtherDevice) {
			return New("other-drive", "path", failure.Old, "to", failure.New)
		}
		return ofFile(failure.Old, failure.Err)
	}
	return New("unexpected", "detail", err.Error())
}

func ofFile(path string, cause error) *Reason {
	for _, known := range systemCauses {
		if errors.Is(cause, known.err) {
			return New(known.code, "path", path)
		}
	}
	switch {
	case errors.Is(cause, fs.ErrPermission):
		return New("no-permission", "path", path)
	case errors.Is(cause, fs.ErrNotExist):
		return New("file-missing", "path", path)
	}
	return New("file-error", "path", path, "detail", cause.Error())
}

type systemCause struct {
	err  error
	code string
}

// Kind is an error value that callers test for with errors.Is. It matches the Reasons that its New makes.
type Kind string //nolint:errname // The values are named as errors.

func (k Kind) Error() string { return string(k) }

// New makes a Reason of this kind from alternating names and values.
func (k Kind) New(pairs ...string) *Reason { return New(string(k), pairs...) }

// Is lets errors.Is match a Kind.
func (r *Reason) Is(target error) bool { return r != nil && target == error(Kind(r.Code)) }
