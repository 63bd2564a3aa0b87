package transfer

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

var citation = lazy.Regexp(`"attachmentId": ?"sha256:([0-9a-f]{64})"`)

func citedIn(line []byte) (hashes []string) {
	if bytes.Contains(line, []byte(`"attachmentId"`)) {
		for _, match := range citation().FindAllSubmatch(line, -1) {
			hashes = append(hashes, string(match[1]))
		}
	}
	return hashes
}

// citedAttachments gives the files in the home that a log cites, as far as it can be read, and says if it left any out.
func (w *writer) citedAttachments(ctx context.Context, log string) (names []string, leftOut *wording.Reason) {
	var hashes []string
	_, _ = sessionlog.Scan(ctx, log, sessionlog.Cursor{}, func(line []byte) error {
		hashes = append(hashes, citedIn(line)...)
		return nil
	})
	slices.Sort(hashes)
	for _, hash := range slices.Compact(hashes) {
		in := func(store string) string { return path.Join("attachments/v1", store, hash[:2], hash) }
		copies := []string{in("objects"), in("file-objects")}
		named, _ := os.ReadDir(w.Home.Join(in("files")))
		for _, file := range named {
			name := path.Join(in("files"), file.Name())
			if fsx.IsClutter(name) {
				if content, _ := fsx.Hash(w.Home.Join(name)); content != hash {
					continue
				}
			}
			copies = append(copies, name)
		}
		copies = slices.DeleteFunc(copies, func(name string) bool {
			info, err := os.Lstat(w.Home.Join(name))
			return err != nil || !info.Mode().IsRegular() || fsx.Confine(w.Home.Join("attachments"), w.Home.Join(name)) != nil
		})
		if len(copies) == 0 {
			leftOut = wording.New("export-attachment", "path", w.Home.Join(in("objects")))
		}
		for _, name := range copies {
			if w.mayImport(name) {
				names = append(names, name)
			} else {
				leftOut = wording.New("export-attachment", "path", w.Home.Join(name))
			}
		}
	}
	return names, leftOut
}

// mayImport is false for an attachment over which an import would refuse the whole zip.
func (w *writer) mayImport(name string) bool {
	if _, added := w.index.Files[name]; added {
		return true
	}
	hash, err := fsx.Hash(w.Home.Join(name))
	return err == nil && isAttachment(name, hash)
}
