package moves

import (
	"io/fs"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/wording"
)

// CheckCopy says why Copy would refuse the folder of the conversation with this id. It writes nothing.
func CheckCopy(dir, id string) error {
	if _, err := readOwn(dir); err != nil {
		return err
	}
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			return wording.New("path-is-link", "path", path)
		}
		if _, isLog := sessionlog.ParseName(entry.Name()); !isLog || filepath.Dir(path) != dir {
			return nil
		}
		header, fault := sessionlog.ReadHeader(path)
		return CheckHeader(path, id, header, fault)
	})
}

// CheckHeader says why a log with this header cannot be given another cwd.
func CheckHeader(path, id string, header sessionlog.Header, fault *sessionlog.Fault) error {
	if fault != nil {
		return fault.Why
	}
	if header.ID != id {
		return wording.New("log-other-id", "path", path, "id", id)
	}
	return nil
}
