// Package chime plays the sounds of alerts. They are computed, so Keeper needs no audio file and no sound theme.
package chime

import (
	"encoding/binary"
	"math"
	"sync"
)

// Kind chooses a sound.
type Kind int

const (
	// Attention is for a wait or an error: three rising notes.
	Attention Kind = iota
	// Finished is two softer, falling notes.
	Finished
)

const (
	sampleRate  = 22050
	sampleBytes = 2
	// These are in seconds. A note that began or ended abruptly would click.
	noteGap, noteLength, attack = 0.11, 0.4, 0.005
)

// sounds are never freed, because Windows goes on reading one after the call that plays it.
var sounds = sync.OnceValue(func() map[Kind][]byte {
	return map[Kind][]byte{Attention: wave(ring(0.4, 659.3, 880, 1108.7)), Finished: wave(ring(0.25, 784, 523.3))}
})

// Play starts a sound and returns at once. Its error says only that the sound could not be started.
func Play(kind Kind) error { return play(kind, sounds()[kind]) }

// ring strikes one note after another, each fading as the next begins.
func ring(volume float64, hertz ...float64) []int16 {
	samples := make([]int16, int((noteGap*float64(len(hertz)-1)+noteLength)*sampleRate))
	for i := range samples {
		var level float64
		for note, pitch := range hertz {
			if t := float64(i)/sampleRate - noteGap*float64(note); t >= 0 && t < noteLength {
				fade := 1 - t/noteLength
				level += min(t/attack, 1) * fade * fade * math.Sin(2*math.Pi*pitch*t)
			}
		}
		samples[i] = int16(level * volume * math.MaxInt16)
	}
	return samples
}

// wave gives a WAV file of one channel.
func wave(samples []int16) []byte {
	const pcm, channels, formatBytes, headerRest = 1, 1, 16, 36
	size := uint32(len(samples) * sampleBytes)
	var file []byte
	for _, field := range []any{
		[]byte("RIFF"), headerRest + size, []byte("WAVEfmt "), uint32(formatBytes), uint16(pcm), uint16(channels),
		uint32(sampleRate), uint32(sampleRate * sampleBytes), uint16(sampleBytes), uint16(8 * sampleBytes),
		[]byte("data"), size, samples,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, field)
	}
	return file
}
