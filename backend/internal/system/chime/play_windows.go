package chime

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/wording"
)

// PlaySound's flags. The last one puts the sound under the volume of system notifications.
const (
	sndAsync     = 0x1
	sndNoDefault = 0x2
	sndMemory    = 0x4
	sndSystem    = 0x200000
)

var playSound = windows.NewLazySystemDLL("winmm.dll").NewProc("PlaySoundW")

// play replaces a sound that is still playing.
func play(_ Kind, sound []byte) error {
	if err := playSound.Find(); err != nil {
		return wording.New("sound-failed").Because(err)
	}
	started, _, _ := playSound.Call(uintptr(unsafe.Pointer(unsafe.SliceData(sound))), 0, sndAsync|sndNoDefault|sndMemory|sndSystem)
	if uint32(started) == 0 {
		return wording.New("sound-failed")
	}
	return nil
}
