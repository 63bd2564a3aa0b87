package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/testkit/logscript"
)

// placesIn asks until all is answered, and gives each as its entry, part and count.
func (f *fixture) placesIn(id, hit string, words ...string) (places []string, asked int) {
	f.t.Helper()
	reading, err := f.Viewer.Read(f.t.Context(), id, nil)
	require.NoError(f.t, err)
	for query := (viewer.Query{Words: words, Until: reading.Entries() + 3, Hit: hit}); query.From < query.Until; asked++ {
		found, err := reading.Find(f.t.Context(), query)
		require.NoError(f.t, err)
		for _, place := range found.Places {
			places = append(places, fmt.Sprint(place.Entry, " ", place.Part, " ", place.Count))
		}
		query.From = found.Next
	}
	return places, asked
}

func TestFindCountsAllThatTheViewerCanShow(t *testing.T) {
	t.Parallel()
	f := open(t)
	log := f.script("a").Turn("Zebra **zebra**s").User("runtime-context", "a ZEBRA")
	log.Reply("ｚｅｂｒａ?", "Ze**bra** [x](https://zebra.org) 需要3~5天…10~14天，**注意：**不要 ~~旧~~的")
	log.Call("bash", logscript.Object{"command": "grep zebra"}, "zebra\nzebra stripes", false)
	log.Call("edit", logscript.Object{"file_path": "zebra.go", "old_string": "zebra\na", "new_string": "zebra\nb"}, "", false).End("completed")

	for _, c := range []struct{ hit, words, want string }{
		{"", "zebra", "1 text 2, 2 text 1, 3 reasoning 1, 3 text 1, 4 label 1, 4 code 1, 4 result 2, 5 label 1, 5 text 1, 5 diff 1, 6 files 1"},
		{"", "3~5天…10~14天，注意：不要 旧的", "3 text 1"},
		{"", "zebras", ""},
		{"", "+b", ""},
		{"", "", ""},
		{"prompt", "zebras", "1 text 1"},
		{"reply", "zebra.org", "3 text 1"},
		{"call", "zebra", "4 code 1"},
		{"call", "zebra|stripes", "4 result 3"},
		{"end", "zebra", "6 files 1"},
	} {
		places, _ := f.placesIn("a", c.hit, strings.Split(c.words, "|")...)
		assert.Equal(t, c.want, strings.Join(places, ", "), c.words)
	}
	assert.Equal(t, []string{"a 1 Zebra x 需要«3~5天»…10~14天，注意：不要 旧的"}, f.find("3~5天"))

	long := f.script("long").Turn("needle")
	for range 5200 {
		long.Reply("", "hay")
	}
	long.Reply("", "needle").End("completed")
	places, asked := f.placesIn("long", "", "needle")
	assert.Equal(t, []string{"1 text 1", "5202 text 1"}, places)
	assert.Equal(t, 2, asked)
}

func TestAHitSaysWhenAForkInheritedIt(t *testing.T) {
	t.Parallel()
	for name, seeding := range map[string]string{"counted": `"seedLength":4`, "cut": `"isSeeded":true`} {
		f := open(t)
		cwd := f.folder("project")
		lines := []string{fmt.Sprintf(`{"type":"session","version":4,"id":"fork","createdAt":5,"cwd":%q,"parentSession":"gone",%s}`, cwd, seeding)}
		add := func(time int, kind, data string) {
			lines = append(lines, fmt.Sprintf(`{"type":%q,"seq":%d,"time":%d,"data":%s,"surfaceOp":"append"}`, kind, len(lines)-1, time, data))
		}
		turn := func(time, number int, said, ran string) {
			add(time, "turn/start", fmt.Sprintf(`{"turn":%d}`, number))
			add(time, "user/message", fmt.Sprintf(`{"role":"user","source":{"kind":"user"},"content":[{"type":"text","text":%q}]}`, said))
			add(time, "tool/call", fmt.Sprintf(`{"callId":"c","name":"bash","arguments":{"command":%q}}`, ran))
			add(time, "turn/end", `{}`)
		}
		if turn(1, 1, "apple pear", "hammer saw"); name == "cut" {
			add(5, "session/end-seed", `{"inherited":true}`)
		}
		turn(9, 2, "pear plum", "saw")
		path := filepath.Join(f.home.SessionFolder(cwd, "fork"), "session.v4.jsonl")
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))

		// What the fork said itself comes before what it inherited.
		for word, turn := range map[string]int{"apple": 1, "pear": 2, "plum": 2, "hammer": 1, "saw": 2} {
			hits := f.search(search.Request{Text: word, Tools: true}).Hits
			require.Len(t, hits, 1, word)
			assert.Equal(t, []any{turn, true, turn == 1}, []any{*hits[0].Turn, hits[0].Fork, hits[0].Inherited}, name+" "+word)
		}
	}
}
