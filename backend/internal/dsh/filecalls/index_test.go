package filecalls

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnIndexFindsWhatTryingEveryCommandFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	path := func(more ...string) string {
		names := append([]string{"src", "SRC", "a.ts", "b.go", "make", "my file.txt", "it's", "[id]", "笔记", "p", ".."}, more...)
		parts := []string{pick("", "", "", "./", "/work/p/", "/work/", `C:\Work\p\`), pick(names...)}
		for range random.IntN(3) {
			parts = append(parts, pick("/", "/", `\`), pick(names...))
		}
		return strings.Join(parts, "")
	}
	var index Index
	for range 300 {
		quote := pick("", "", `"`, "'")
		index.Add(&Command{
			cwd: pick("/work/p", "/work/p/src", `C:\Work\p`, ""),
			Text: pick("rm ", "cat ", "npm test ", "cd src && mv x ", "git stash; ls ", "echo > ") +
				quote + path("*", "*.ts", "make.*", "?.go", "[!b].ts", "[", "{a,b}.go", "$name", ".") + quote,
		})
	}
	seen := map[Reach]int{}
	for range 150 {
		paths := []string{path(), path()}[random.IntN(2):]
		var want, got [][2]int
		for i, c := range index.commands {
			reach := max(c.Names(paths[0]), c.Names(paths[len(paths)-1]))
			if seen[reach]++; reach != NamesNothing {
				want = append(want, [2]int{i, int(reach)})
			}
		}
		for i, reach := range index.Naming(paths...) {
			got = append(got, [2]int{i, int(reach)})
		}
		require.Equal(t, want, got, paths)
	}
	assert.Len(t, seen, 3, "every reach occurs")
}

func TestAnIndexTriesOnlyTheCommandsThatHaveAFilesName(t *testing.T) {
	var index Index
	for i := range 100 {
		for _, text := range []string{"node src/%d.js", "grep -rn %d src", "rm build/%d/*.o", `rm "copy of %d.js"`} {
			index.Add(&Command{cwd: "/work", Text: fmt.Sprintf(text, i)})
		}
	}
	for path, want := range map[string][]int{"src/7.js": {28, 31}, "src/copy of 100.js": nil, "src/other.js": nil} {
		tried, _ := index.candidates([]string{path, "/work/" + path})
		assert.Equal(t, want, tried, path)
	}
}
