package recycle

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABatchStopsAtTheBinsFreeRoomAndEvictsNothing(t *testing.T) {
	drive := bin{root: `C:\`, capacity: 100 * megabyte}
	for name, keptFor := range map[string]time.Duration{"asking each time": 0, "counting on from one answer": time.Hour} {
		held := uint64(70 * megabyte)
		free := room{query: func(string) (uint64, error) { return held, nil }, root: drive.root, used: held, validUntil: time.Now().Add(keptFor)}
		send := func(size uint64) error {
			return free.use(drive, "entry", size*megabyte, func() error {
				held += size * megabyte
				return nil
			})
		}
		require.NoError(t, send(8), name)
		require.NoError(t, send(8), name)
		assertCode(t, "recycle-no-room", send(8))
		require.NoError(t, send(3), "a smaller one still fits")
		assert.EqualValues(t, 89*megabyte, held, name)
	}
}

func TestABinOfUnknownFillTakesNothing(t *testing.T) {
	free := room{query: func(string) (uint64, error) { return 0, errRefused }}
	assertCode(t, "recycle-room-unknown", free.use(roomy, "entry", 1, func() error { return nil }))
}

func TestTheQueryHasTheLayoutThatWindowsDeclares(t *testing.T) {
	root := filepath.VolumeName(t.TempDir()) + `\`
	_, err := bytesInBin(queryRecycleBin, root)
	require.NoError(t, err)
	used, err := bytesInBin(shellFunction(t, "QueryBin"), root)
	require.NoError(t, err)
	assert.Equal(t, uint64(5<<30), used)
}
