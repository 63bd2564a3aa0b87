package chime

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSoundsAreShortWavesThatNeitherClickNorClip(t *testing.T) {
	assert.NotEqual(t, sounds()[Attention], sounds()[Finished])
	for _, file := range sounds() {
		assert.Equal(t, "RIFF WAVEfmt  data", string(file[:4])+" "+string(file[8:16])+" "+string(file[36:40]))
		assert.EqualValues(t, len(file)-8, binary.LittleEndian.Uint32(file[4:]))
		assert.EqualValues(t, len(file)-44, binary.LittleEndian.Uint32(file[40:]))
		samples := make([]int16, (len(file)-44)/sampleBytes)
		_, err := binary.Decode(file[44:], binary.LittleEndian, samples)
		require.NoError(t, err)
		assert.Less(t, len(samples), sampleRate)

		// An overflow or an abrupt end shows as a jump.
		var previous, steepest, loudest float64
		for _, sample := range samples {
			level := float64(sample) / math.MaxInt16
			previous, steepest, loudest = level, max(steepest, math.Abs(level-previous)), max(loudest, level)
		}
		assert.Less(t, steepest, 0.25)
		assert.Greater(t, loudest, 0.2)
		assert.InDelta(t, 0, previous, 0.001)
	}
}
