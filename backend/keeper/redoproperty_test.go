//go:build unix

package keeper_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARedoGivesExactlyTheTreeFromBeforeTheRewind(t *testing.T) {
	t.Parallel()
	inMemory(t)
	seeds := 6
	if more, err := strconv.Atoi(os.Getenv("KEEPER_TEST_SEEDS")); err == nil {
		seeds = more
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{project: openProject(t), random: rand.New(rand.NewPCG(uint64(seed), 18)), original: map[string]bool{}, notFolders: map[string]bool{}}
			for range 3 {
				h.make(path.Join(h.pick("d", nil), h.fresh()))
				h.command()
				h.userEdit()
				h.userEdit()
			}
			for turn := 2; turn <= 4; turn++ {
				h.commands("a", turn, h.command, h.command)
				h.userEdit()
			}
			want := h.tree()
			h.do(rewindTo("a", 2+h.random.IntN(3)))
			for turn := range h.random.IntN(3) {
				h.commands("a", 5+turn, h.command)
			}
			plan := h.apply(redoFiles("a"))
			require.Equal(t, want, h.tree(), "%v", fileOutcomes(plan.Items[0]))
		})
	}
}
