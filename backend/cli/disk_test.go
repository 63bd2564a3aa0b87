package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestDiskAndTheCleanupOfAttachmentsFromTheCommandLine(t *testing.T) {
	s := newShell(t)
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte("GIF89a")))
	image := filepath.Join(s.home, "attachments", "v1", "objects", digest[:2], digest)
	require.NoError(t, fsx.Direct.WriteFile(image, []byte("GIF89a")))
	require.NoError(t, os.Chtimes(image, time.Time{}, time.Unix(1e9, 0)))

	var sum int64
	for _, part := range s.json("disk", "parts").Array() {
		sum += part.Get("bytes").Int()
		assert.Contains(t, part.Get("path").Str, s.home)
		assert.Contains(t, cleanups, part.Get("name").Str)
	}
	assert.Equal(t, fsx.Measure(s.home).Bytes, sum)
	_, table, _ := s.run("disk")
	assert.Regexp(t, `attachments +6 B +1 +dsh-keeper attachments clean`, table)
	assert.Equal(t, "[]", s.json("generations list", "conversations").Raw)
	assert.Equal(t, "[]", s.json("generations clean --all --yes", "items").Raw)

	assert.Equal(t, digest[:8]+".gif", s.json("attachments list", "attachments.0.name").Str)
	assert.Equal(t, "planned", s.json("attachments clean --unused", "items.0.status").Str)
	log := s.json("list", "conversations.0.log").Str
	sound, err := os.ReadFile(log)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(log, append(sound, "no frame"...), 0o600))
	for line, want := range map[string]int{"attachments clean --unused --yes": 1, "attachments list": 1, "attachments clean --yes": exitUsage} {
		status, _, stderr := s.run(line)
		assert.Equal(t, want, status, line)
		assert.Contains(t, stderr, map[int]string{1: log, exitUsage: "--unused"}[want], line)
	}
	assert.FileExists(t, image)

	require.NoError(t, os.WriteFile(log, sound, 0o600))
	_, result, _ := s.run("attachments clean sha256:" + digest[:8] + " --to bin --yes")
	assert.Contains(t, result, "give the ENTRY that 'dsh-keeper bin list' shows")
	assert.NoFileExists(t, image)
	s.run("bin restore " + s.json("bin list", "entries.0.entry").Str + " --yes")
	assert.FileExists(t, image)
}
