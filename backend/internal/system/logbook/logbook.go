// Package logbook is Keeper's own log: capped in size, shared by all its processes, and fit to attach to a bug report.
package logbook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/DeRuina/timberjack"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

const (
	maxMiB = 1
	// A line is dropped rather than hold up Keeper's work behind a frozen process.
	lockTimeout = time.Second
	lockRetry   = 2 * time.Millisecond
)

// New makes a logger that writes every error as codes. The file appears with the first line.
func New(path string) *slog.Logger {
	return slog.New(slog.NewTextHandler(file(path), &slog.HandlerOptions{ReplaceAttr: withoutText}))
}

// file is open only while a line is written, because Windows cannot rotate a file that another process holds.
type file string

func (f file) Write(line []byte) (int, error) {
	if err := fsx.Direct.MkdirAll(filepath.Dir(string(f))); err != nil {
		return 0, err
	}
	release, err := fsx.Lock(context.Background(), filepath.Join(filepath.Dir(string(f)), ".lock"), lockRetry, lockTimeout)
	if err != nil {
		return 0, err
	}
	defer release()
	rotating := &timberjack.Logger{Filename: string(f), MaxSize: maxMiB, MaxBackups: 1, FileMode: 0o600}
	written, err := rotating.Write(line)
	return written, errors.Join(err, rotating.Close())
}

// withoutText replaces an error, whose sentence may quote a title, a prompt or a path that holds one.
func withoutText(_ []string, attr slog.Attr) slog.Attr {
	err, isError := attr.Value.Any().(error)
	if !isError {
		return attr
	}
	var codes []string
	for why := wording.Of(err); why != nil; why = why.Cause {
		codes = append(codes, why.Code)
	}
	if number, found := errors.AsType[syscall.Errno](err); found {
		codes = append(codes, fmt.Sprintf("errno-%d", number))
	}
	if len(codes) == 0 {
		return slog.Attr{}
	}
	return slog.String(attr.Key, strings.Join(codes, "/"))
}

var generatedID = lazy.Regexp(`^(session-)?[0-9a-f]{8}[0-9a-f-]*$`)

// ID gives a generated id as it is, and a short hash of any other: that may be a folder's name, or whatever the user typed.
func ID(id string) string {
	if generatedID().MatchString(id) {
		return id
	}
	return fmt.Sprintf("#%.4x", sha256.Sum256([]byte(id)))
}

// Tail gives the last lines of the present file, the oldest first.
func Tail(path string, count int) ([]string, error) {
	text, err := fsx.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	lines := []string{}
	for line := range bytes.Lines(text) {
		lines = append(lines, string(bytes.TrimSpace(line)))
	}
	return lines[max(len(lines)-count, 0):], nil
}

var doneLine = lazy.Regexp(`\baction=(\S+) id=(\S+) status=done\b`)

// Done gives the ids, as ID writes them, of the items that the log records as done by one of these actions.
func Done(path string, actions ...string) map[string]bool {
	text, _ := fsx.ReadFile(path)
	ids := map[string]bool{}
	for _, match := range doneLine().FindAllSubmatch(text, -1) {
		if slices.Contains(actions, string(match[1])) {
			ids[string(match[2])] = true
		}
	}
	return ids
}

// running is not slog's default logger, to which libraries write text that Keeper has not chosen.
var running atomic.Pointer[slog.Logger]

// Log is the program's log, which discards all until Start. It turns errors into codes. Give it no other
// text of a conversation, and no path.
func Log() *slog.Logger { return cmp.Or(running.Load(), slog.New(slog.DiscardHandler)) }

// Path is the log in the user's configuration folder.
func Path() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "dsh-keeper", "logs", "keeper.log"), err
}

// Start has this process write to the user's log. Each line says who wrote it, since several processes share the file.
func Start(version, by string) (stop func()) {
	if path, err := Path(); err == nil {
		running.Store(New(path).With("version", version, "by", by, "pid", os.Getpid()))
	}
	return func() { running.Store(nil) }
}

// NoteStart notes the start of a process that stays.
func NoteStart() { Log().Info("start", "system", runtime.GOOS+"/"+runtime.GOARCH) }

// Excerpt is the end of the log.
type Excerpt struct {
	Path string `json:"path"`
	// Lines has the oldest first.
	Lines []string `json:"lines"`
}

// Read gives the last lines of the log.
func Read(count int) (tail Excerpt, err error) {
	if tail.Path, err = Path(); err == nil {
		tail.Lines, err = Tail(tail.Path, count)
	}
	return tail, err
}
