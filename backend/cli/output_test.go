package cli

import (
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/stretchr/testify/require"
)

func TestTheQuickWidthIsRunewidths(t *testing.T) {
	for r := range rune(0x10000) {
		if line := "a" + string(r) + "中"; widthOf(line) != runewidth.StringWidth(line) {
			require.Failf(t, "the widths differ", "%U", r)
		}
	}
}
