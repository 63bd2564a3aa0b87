package sessionlog

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnUnusedEncoderIsLetGo(t *testing.T) {
	used := weak.Make(encoder())
	require.True(t, keptEncoder.dropped.Reset(0), "its end was arranged")
	assert.Eventually(t, func() bool {
		runtime.GC()
		return used.Value() == nil
	}, time.Minute, time.Millisecond)
	assert.NotEmpty(t, AppendFrame(nil, []byte(header)))
}

func TestTheLastFrameIsFoundWhereverItStarts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for start := range 2100 {
		data := bytes.Repeat(frameMagic[:1], 2104)
		copy(data[random.IntN(start+1):], frameMagic)
		copy(data[start:], frameMagic)
		require.Equal(t, start, lastIndex(data, frameMagic))
	}
	assert.Equal(t, -1, lastIndex(frameMagic[:3], frameMagic))
}
