//go:build linux

package main

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// The kernel does the counting, so no part of Keeper can touch a file unnoticed.

func countLogOpens(home layout.Home, during func()) int {
	folders := must(filepath.Glob(filepath.Join(home.Sessions(), "*", "*")))
	// Two equal events in a row would be merged, so the closes go between them.
	return countEvents(folders, unix.IN_OPEN, unix.IN_CLOSE, sessionlog.HasLogSuffix, during)
}

func countRegistryWrites(home layout.Home, during func()) int {
	isRegistry := func(name string) bool { return name == filepath.Base(home.Registry()) }
	return countEvents([]string{home.Storages()}, unix.IN_MOVED_TO|unix.IN_CLOSE_WRITE, unix.IN_MOVED_FROM, isRegistry, during)
}

func countEvents(folders []string, counted, between uint32, matches func(name string) bool, during func()) (count int) {
	queue := must(unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC))
	defer func() { _ = unix.Close(queue) }()
	for _, folder := range folders {
		must(unix.InotifyAddWatch(queue, folder, counted|between))
	}
	during()
	buffer := make([]byte, 64<<10)
	for {
		size, err := unix.Read(queue, buffer)
		if errors.Is(err, unix.EAGAIN) {
			return count
		}
		check(err)
		for events := buffer[:size]; len(events) > 0; {
			mask, end := binary.NativeEndian.Uint32(events[4:]), unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(events[12:])
			if mask&unix.IN_Q_OVERFLOW != 0 {
				panic("too many file events to count")
			}
			if mask&counted != 0 && matches(strings.TrimRight(string(events[unix.SizeofInotifyEvent:end]), "\x00")) {
				count++
			}
			events = events[end:]
		}
	}
}
