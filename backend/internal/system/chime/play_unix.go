//go:build unix

package chime

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"dsh-keeper/backend/internal/wording"
)

// playerTimeout ends a player that waits for a sound server which never answers.
const playerTimeout = 5 * time.Second

// playing has the kinds that are sounding, so that many alerts at once make one sound.
var playing sync.Map

// players are tried in order. Many notification daemons ignore a request to play a sound.
func players() []string {
	if runtime.GOOS == "darwin" {
		return []string{"afplay"}
	}
	return []string{"pw-play", "paplay", "aplay"}
}

func play(kind Kind, sound []byte) error {
	installed := slices.DeleteFunc(players(), func(player string) bool {
		_, err := exec.LookPath(player)
		return err != nil
	})
	if len(installed) == 0 {
		return wording.New("sound-no-player", "players", strings.Join(players(), ", "))
	}
	if _, already := playing.LoadOrStore(kind, true); already {
		return nil
	}
	path, err := save(sound)
	if err != nil {
		playing.Delete(kind)
		return wording.New("sound-failed").Because(err)
	}
	go func() {
		defer playing.Delete(kind)
		defer func() { _ = os.Remove(path) }()
		// A player can be installed while its sound server is not running.
		for _, player := range installed {
			if run(player, path) == nil {
				return
			}
		}
	}()
	return nil
}

func run(player, path string) error {
	ctx, cancel := context.WithTimeout(context.Background(), playerTimeout)
	defer cancel()
	return exec.CommandContext(ctx, player, path).Run()
}

// save makes a file, since not every player reads its input.
func save(sound []byte) (path string, err error) {
	file, err := os.CreateTemp("", "dsh-keeper-*.wav")
	if err != nil {
		return "", err
	}
	_, err = file.Write(sound)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}
