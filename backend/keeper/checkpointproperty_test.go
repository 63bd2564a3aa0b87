//go:build unix

package keeper_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// history makes random changes, and knows what a rewind to each turn must give: the tree as the turn found it, with the
// user's later edits made again. The agent has a text's even lines and the user the odd ones, so no edits conflict.
type history struct {
	project
	random *rand.Rand
	count  int
	// expected has a tree for each turn so far, and found the tree that it began with.
	expected, found []map[string]string
	// original are the texts that the agent has never removed or replaced, and notFolders all that ever was no folder.
	original, notFolders map[string]bool
}

const historyLines = 6

func (h *history) fresh() string {
	h.count++
	return []string{"n", "with space ", "文件", ".dot", "UP"}[h.random.IntN(5)] + strconv.Itoa(h.count)
}

// pick gives a path whose description starts with one of these letters, or "".
func (h *history) pick(kinds string, allowed func(string) bool) string {
	tree := h.tree()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(name string) bool {
		return !strings.Contains(kinds, tree[name][:1]) || allowed != nil && !allowed(name)
	})
	if len(names) == 0 || kinds == "d" && h.random.IntN(4) == 0 {
		return ""
	}
	return names[h.random.IntN(len(names))]
}

func (h *history) text(name string) {
	var text strings.Builder
	for range historyLines {
		text.WriteString(h.fresh() + "\n")
	}
	h.put(name, text.String())
}

func (h *history) editLine(name string, parity int) (from, to string) {
	from, to = strings.SplitAfter(h.read(h.at(name)), "\n")[2*h.random.IntN(historyLines/2)+parity], h.fresh()+"\n"
	h.swap(name, from, to)
	return from, to
}

func (h *history) forget(name string) {
	maps.DeleteFunc(h.original, func(other string, _ bool) bool { return other == name || strings.HasPrefix(other, name+"/") })
}

func (h *history) make(name string) {
	switch h.random.IntN(6) {
	case 0:
		h.must(os.MkdirAll(h.at(name), 0o755))
	case 1:
		h.text(path.Join(name, h.fresh(), h.fresh()))
	case 2:
		h.must(os.Symlink([]string{"..", ".", "nowhere"}[h.random.IntN(3)], h.at(name)))
	case 3:
		h.put(name, "\x00"+h.fresh())
	default:
		h.text(name)
	}
}

func (h *history) command() {
	for range 1 + h.random.IntN(4) {
		old, folder := h.pick("-Ld", nil), h.pick("d", nil)
		switch choice := h.random.IntN(9); {
		case choice < 3:
			if name := h.pick("-", func(name string) bool { return h.original[name] }); name != "" {
				h.editLine(name, 0)
			}
		case choice == 3:
			if name := h.pick("-", nil); name != "" {
				h.must(os.Chmod(h.at(name), []os.FileMode{0o755, 0o600, 0o644}[h.random.IntN(3)]))
			}
		case choice == 4 || old == "":
			h.make(path.Join(folder, h.fresh()))
		case choice < 7 && !strings.HasPrefix(folder+"/", old+"/"):
			h.forget(old)
			h.must(os.Rename(h.at(old), h.at(path.Join(folder, h.fresh()))))
		default:
			h.forget(old)
			if h.must(os.RemoveAll(h.at(old))); choice == 8 {
				h.make(old)
			}
		}
		for name, described := range h.tree() {
			h.notFolders[name] = h.notFolders[name] || described[0] != 'd'
		}
	}
}

func (h *history) userEdit() {
	switch name, choice := h.pick("-", func(name string) bool { return h.original[name] }), h.random.IntN(6); {
	case name != "" && choice < 3:
		from, to := h.editLine(name, 1)
		for _, tree := range h.expected {
			tree[name] = strings.Replace(tree[name], "\n"+from, "\n"+to, 1)
		}
	case name != "" && choice == 3:
		h.forget(name)
		h.must(os.Remove(h.at(name)))
		for turn, tree := range h.expected {
			delete(tree, name)
			// A folder that is expected only for the user's files goes with the last of them.
			for dir := path.Dir(name); dir != "." && h.found[turn][dir] == ""; dir = path.Dir(dir) {
				if !slices.ContainsFunc(slices.Collect(maps.Keys(tree)), func(other string) bool { return path.Dir(other) == dir }) {
					delete(tree, dir)
				}
			}
		}
	default:
		name = path.Join(h.pick("d", func(folder string) bool {
			for ; folder != "." && !h.notFolders[folder]; folder = path.Dir(folder) {
				continue
			}
			return folder == "."
		}), h.fresh())
		h.text(name)
		h.original[name], h.notFolders[name] = true, true
		for now := h.tree(); name != "."; name = path.Dir(name) {
			for _, tree := range h.expected {
				tree[name] = now[name]
			}
		}
	}
}

func TestARewindToAnyTurnGivesExactlyTheExpectedTree(t *testing.T) {
	t.Parallel()
	inMemory(t)
	const firstTurn, turns = 2, 4
	// In 33 an earlier rollback leaves empty folders behind.
	seeds := []int{0, 1, 2, 3, 4, 5, 33, 41}
	if more, err := strconv.Atoi(os.Getenv("KEEPER_TEST_SEEDS")); err == nil {
		for seeds = nil; len(seeds) < more; {
			seeds = append(seeds, len(seeds))
		}
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{project: openProject(t), random: rand.New(rand.NewPCG(uint64(seed), 17)), original: map[string]bool{}, notFolders: map[string]bool{}}
			for range 4 {
				h.make(path.Join(h.pick("d", nil), h.fresh()))
				h.command()
				h.userEdit()
				h.userEdit()
			}
			for turn := range turns {
				h.expected, h.found = append(h.expected, h.tree()), append(h.found, h.tree())
				h.commands("a", firstTurn+turn, h.command, h.command)
				for range h.random.IntN(4) {
					h.userEdit()
				}
			}
			last := h.tree()
			for turn, want := range h.expected {
				plan := h.apply(filesBackTo("a", firstTurn+turn))
				require.Equal(t, want, h.tree(), "turn %d: %v %v", turn, outcomesOf(plan.Items), fileOutcomes(plan.Items[0]))
				if plan.Undo != nil {
					h.do(undoing(plan.Undo))
				}
				require.Equal(t, last, h.tree(), "the undo of turn %d", turn)
			}
			for turn, want := range slices.Backward(h.expected) {
				plan := h.apply(rewindTo("a", firstTurn+turn))
				require.Equal(t, want, h.tree(), "step by step to turn %d: %v", turn, fileOutcomes(plan.Items[0]))
			}
		})
	}
}
