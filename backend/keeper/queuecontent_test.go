package keeper_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
)

func TestAQueuedDeleteSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "edited"}, talk{ID: "moved"})
	notes := filepath.Join(f.dir("edited"), "notes.md")
	f.write(notes, "- [ ] a")
	f.write(filepath.Join(f.dir("moved"), "notes.md"), "- [ ] a")
	stop := f.fakeHost()
	f.apply(moveTo(f.folder("other"), "moved"))
	f.apply(forGood("edited", "moved"))
	require.Len(t, f.queue().Items, 3)
	written := fsx.StampOf(notes).Time()
	f.write(notes, "- [x] b")
	require.NoError(t, os.Chtimes(notes, written, written))
	stop()
	assert.Equal(t, outcomes{"edited": "skipped: lapsed-content", "moved": "done"}, f.runQueue())
	assert.Equal(t, "- [x] b", f.read(notes))
	assert.Equal(t, []string{"edited"}, f.all())
}

func TestAQueueOfTheFirstReleaseDestroysOnlyFilesThatTheLogProves(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "replaced", Creates: []string{"a.txt"}}, talk{ID: "proven", Creates: []string{"b.txt"}})
	replaced, queue := f.folder("project/a.txt"), change.StoredQueue{Version: 1}
	for _, id := range f.all() {
		queue.Items = append(queue.Items, change.Waiting{
			Item: id, Batch: id, ID: id, Action: "delete", QueuedAt: time.Now().Add(time.Second).UnixMilli(),
			Request: recode[change.Envelope](asked{Action: "delete", To: "permanent", WithFiles: true, Tick: []string{replaced}}),
		})
	}
	text, err := json.Marshal(queue)
	require.NoError(t, err)
	f.write(f.home.Keeper("queue.json"), string(text))
	f.write(replaced, "the only copy of a draft")
	require.NoError(t, os.Chtimes(replaced, time.Time{}, time.Now().Add(-day)))

	assert.Equal(t, outcomes{"replaced": "skipped: lapsed-unproven", "proven": "done"}, f.runQueue())
	assert.Equal(t, "the only copy of a draft", f.read(replaced))
	assert.NoFileExists(t, f.folder("project/b.txt"))
}
