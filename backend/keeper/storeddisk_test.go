package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const frozenCleanups = "testdata/stored/disk-v1"

// TestFreezeDiskCleanups writes a home with an entry of attachments and one of older logs into the folder that KEEPER_FREEZE names.
func TestFreezeDiskCleanups(t *testing.T) {
	t.Parallel()
	out := os.Getenv("KEEPER_FREEZE")
	if out == "" {
		t.Skip("run by hand when a stored format changes")
	}
	require.NoDirExists(t, frozenRoot)
	f := openToFreeze(t, talk{ID: "a"})
	f.do(cleaningAttachments("bin")(f))
	f.do(cleaningGenerations(f, "a"))
	f.freeze(out)
}

func TestFrozenEntriesOfAttachmentsAndOlderLogsAreRestored(t *testing.T) {
	t.Parallel()
	sum := sha256.Sum256(fmt.Append(nil, dshtest.Checksums(t, frozenCleanups)))
	assert.Equal(t, "55a903b3e2f375aa", fmt.Sprintf("%.8x", sum), "users have such files: add a new set, and leave these")
	f := thaw(t, filepath.Join("..", filepath.Base(frozenCleanups)))
	for _, listed := range f.entries() {
		entry := bin.Open(listed.Path)
		f.readsWhole(filepath.Join(entry.Dir, bin.ManifestFile), entry.Manifest, entry.Err)
		f.do(restore(listed.Entry))
	}
	assert.Equal(t, "a file", f.read(f.inStore("files", digestOf("a file"), "notes.txt")))
	assert.Equal(t, "an image", f.read(f.inStore("objects", digestOf("an image"))))
	assert.FileExists(t, filepath.Join(f.dir("a"), "session.jsonl.zstd"))
}
