package wording

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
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
		// On Windows this error also stands for a missing folder, which mkdir would have made.
		if failure.Op == "mkdir" && errors.Is(failure.Err, syscall.ENOTDIR) {
			return New("file-for-folder", "path", failure.Path)
		}
		return ofFile(failure.Path, failure.Err)
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		switch {
		case errors.Is(failure.Err, errOtherDevice):
			return New("other-drive", "path", failure.Old, "to", failure.New)
		case errors.Is(failure.Err, fs.ErrExist):
			return New("file-exists", "path", failure.New)
		}
		return ofFile(failure.Old, failure.Err)
	}
	return withoutPath(err)
}

func ofFile(path string, cause error) *Reason {
	if code := fileCode(cause); code != "" {
		return New(code, "path", path)
	}
	if _, ok := errors.AsType[syscall.Errno](cause); ok {
		return New("file-system-error", "path", path, "detail", Detail(cause))
	}
	return New("file-error", "path", path, "detail", cause.Error())
}

// fileCode gives the code of a common cause's sentence about a path, or "".
func fileCode(cause error) string {
	for _, known := range systemCauses {
		if errors.Is(cause, known.err) {
			return known.code
		}
	}
	switch {
	case errors.Is(cause, fs.ErrPermission):
		return "no-permission"
	case errors.Is(cause, fs.ErrNotExist):
		return "file-missing"
	case errors.Is(cause, fs.ErrExist):
		return "file-exists"
	case errors.Is(cause, syscall.EISDIR):
		return "folder-for-file"
	case errors.Is(cause, io.ErrUnexpectedEOF):
		return "file-ends-early"
	}
	return ""
}

// ErrDiskFull matches what Of makes of a full disk or quota, where the error names its file.
const ErrDiskFull Kind = "disk-full"

// pathlessCodes has the sentences for the commonest causes where an error does not name its file.
var pathlessCodes = map[string]string{
	"no-permission": "system-no-permission", "file-in-use-or-denied": "system-no-permission", "file-in-use": "system-in-use",
	"disk-full": "system-disk-full", "file-missing": "system-missing", "read-only": "system-read-only", "file-ends-early": "ends-early",
}

func withoutPath(err error) *Reason {
	if code := pathlessCodes[fileCode(err)]; code != "" {
		return New(code)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return New("timed-out")
	}
	if _, ok := errors.AsType[syscall.Errno](err); ok {
		return New("system-error", "detail", Detail(err))
	}
	return New("unexpected", "detail", err.Error())
}

// Detail gives an error for a sentence's brackets. A system error is given by its code, because Go has its text only in English.
func Detail(err error) string {
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		return nameOfErrno(number)
	}
	return err.Error()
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
