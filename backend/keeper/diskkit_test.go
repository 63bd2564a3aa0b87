package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	measuring "dsh-keeper/backend/internal/capability/disk"
	"dsh-keeper/backend/internal/jsonx"
)

func digestOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func (f *fixture) inStore(store, digest string, name ...string) string {
	return filepath.Join(f.home.Attachments(), store, digest[:2], digest, filepath.Join(name...))
}

func (f *fixture) age(path string, by time.Duration) {
	require.NoError(f.t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

// store puts an attachment where DSH would have, a day ago: an image, or with names a file.
func (f *fixture) store(content string, names ...string) (digest string) {
	digest = digestOf(content)
	object := f.inStore(map[bool]string{false: "objects", true: "file-objects"}[len(names) > 0], digest)
	f.write(object, content)
	for _, name := range names {
		require.NoError(f.t, os.MkdirAll(f.inStore("files", digest), 0o700))
		require.NoError(f.t, os.Link(object, f.inStore("files", digest, name)))
	}
	f.age(object, day)
	return digest
}

// mention names an attachment in an event that no DSH has today.
func (f *fixture) mention(log, digest string) {
	f.write(log, f.read(log)+framed([]string{fmt.Sprintf(`{"type":"later/kind","ignorable":true,"data":{"a":[{"b":"%s"}]}}`, digest)}))
}

func cleanAttachments(ids ...string) asked {
	return asked{Action: "clean-attachments", IDs: ids, To: "bin"}
}
func cleanGenerations(ids ...string) asked {
	return asked{Action: "clean-generations", IDs: ids, To: "bin"}
}

func (f *fixture) unused() (ids []string, problems []string) {
	f.t.Helper()
	unused, err := f.Disk.UnusedAttachments(f.t.Context(), nil)
	require.NoError(f.t, err)
	return jsonx.List(unused.Attachments, func(a measuring.Attachment) string { return a.ID }), reasonCodes(unused.Problems)
}

// convert writes the next generation beside a log of format 0, as a later DSH does. Format 1 has the same events.
func (f *fixture) convert(id string) (older, current string) {
	older = f.row(id).Log
	lines := f.linesOf(older)
	current = filepath.Join(filepath.Dir(older), "session.v1.jsonl.zstd")
	f.write(current, framed([]string{strings.Replace(lines[0], `"version":0`, `"version":1`, 1)}, lines[1:]))
	f.age(current, day)
	require.NoError(f.t, f.Refresh(f.t.Context()))
	return older, current
}

func cleaningAttachments(destination string) func(*fixture) asked {
	return func(f *fixture) asked {
		return to(destination, cleanAttachments(f.store("an image"), f.store("a file", "notes.txt")))
	}
}

func cleaningGenerations(f *fixture, id string) asked {
	f.convert(id)
	return cleanGenerations(id)
}
