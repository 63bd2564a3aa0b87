package disk

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADigestIsFoundAtEveryOffsetAndAmongOtherDigits(t *testing.T) {
	digest := strings.Repeat("0123456789abcdef", 3) + "fedcba9876543210"
	for _, filler := range []string{" ", "a", "a ", strings.Repeat("f", 63) + "-"} {
		for offset := range 5 * digestLength {
			text := strings.Repeat(filler, offset)[:offset] + digest + filler
			search := searcher{wanted: map[string]bool{digest: true, digest[1:] + "x": true}}
			// So small a size makes the digest straddle two reads.
			_, err := search.inStream(t.Context(), strings.NewReader(text), 1)
			require.NoError(t, err)
			require.Equal(t, []string{digest}, search.found, "%q", text)
		}
	}
}
