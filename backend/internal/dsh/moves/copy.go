package moves

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// LeaseFile is in a conversation's folder but no part of it: DSH makes it when it takes the lease.
const LeaseFile = "session.lock"

// Copy builds in another place the folder of the conversation with this id, as it is after a move.
func Copy(writer fsx.Writer, from, to, id string, move Move) error {
	history, err := readOwn(from)
	if err != nil {
		return err
	}
	err = fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		_, isLog := sessionlog.ParseName(name)
		switch {
		case err != nil || name == LeaseFile:
			return err
		case entry.IsDir():
			return writer.MkdirAll(target)
		case !entry.Type().IsRegular():
			return wording.New("path-is-link", "path", source)
		case isLog:
			return copyLog(writer, source, target, id, move.To)
		}
		return writer.Copy(source, target)
	})
	if err != nil || move.From == move.To {
		return err
	}
	return writer.WriteJSON(filepath.Join(to, RecordFile), record{formatVersion, append(history, move)})
}

// copyLog is for every generation, because an older DSH reads an older one.
func copyLog(writer fsx.Writer, source, target, id, cwd string) error {
	header, fault := sessionlog.ReadHeader(source)
	if err := CheckHeader(source, id, header, fault); err != nil {
		return err
	}
	if header.Cwd == cwd {
		return writer.Copy(source, target)
	}
	if err := writer.WriteStream(target, func(out io.Writer) error { return sessionlog.WriteWithCwd(out, source, cwd) }); err != nil {
		return err
	}
	return KeepTime(writer, source, target)
}

// RebuildTimeOffset is how much later a rebuilt log's time is than its original's. The present would count as a use of the
// conversation, and the same time would keep readers on the old content.
const RebuildTimeOffset = time.Millisecond

// KeepTime dates a rebuilt log.
func KeepTime(writer fsx.Writer, original, rebuilt string) error {
	return writer.SetTime(rebuilt, fsx.StampOf(original).Time().Add(RebuildTimeOffset))
}
