package sessionlog

import (
	"bufio"
	"errors"
	"io"

	"dsh-keeper/backend/internal/wording"
)

// HeaderIn is ReadHeader for a log that is no file yet, such as one in a zip. Its faults call it by this name.
func HeaderIn(name string, log io.Reader) (Header, *Fault) {
	text := bufio.NewReaderSize(log, 1024)
	if !isCompressed(name) {
		line, _ := readLine(text, nil, maxHeaderBytes)
		return parseHeader(name, line)
	}
	frames := openFrames(text, 0)
	defer frames.close()
	switch line, alone, err := readFirstFrame(frames); {
	case errors.Is(err, io.EOF) || errors.Is(err, errLongLine) || frames.isTorn(err):
		return parseHeader(name, nil)
	case err != nil:
		return Header{}, &Fault{Why: wording.New("log-not-zstd", "path", name), StopsDSH: true}
	case !alone:
		return Header{}, &Fault{Why: wording.New("log-first-frame", "path", name), StopsDSH: true}
	default:
		return parseHeader(name, line)
	}
}
