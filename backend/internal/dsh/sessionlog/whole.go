package sessionlog

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// WholeBytes gives where the last whole frame of a log's first size bytes ends, or a plain log's last whole line. It
// decodes nothing. A log that is misframed, and not merely torn, counts to its end, so that a copy has all there is to mend.
func WholeBytes(path string, file io.ReaderAt, size int64) (whole int64, misframed bool, err error) {
	if !isCompressed(path) {
		whole, err = wholeLines(file, size)
		return whole, false, err
	}
	cutter := frameCutter{source: bufio.NewReaderSize(io.NewSectionReader(file, 0, size), bufferBytes)}
	for err == nil {
		whole = cutter.offset
		if err = cutter.next(); err == nil {
			err = cutter.skip()
		}
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, errTorn) && wholeFrameFrom(file, whole+1, size) < 0:
		return whole, false, nil
	case errors.Is(err, errTorn), errors.Is(err, errNotFrame):
		return size, true, nil
	}
	return 0, false, err
}

// skip passes over the rest of the current frame.
func (c *frameCutter) skip() error {
	for {
		skipped, err := c.source.Discard(c.pending)
		if c.offset += int64(skipped); err == nil && !c.last {
			if err = c.startBlock(); err == nil {
				continue
			}
		}
		return c.endedEarly(err)
	}
}

func wholeLines(file io.ReaderAt, size int64) (int64, error) {
	window := make([]byte, bufferBytes)
	for size > 0 {
		window = window[:min(int64(len(window)), size)]
		size -= int64(len(window))
		if _, err := file.ReadAt(window, size); err != nil {
			return 0, err
		}
		if at := bytes.LastIndexByte(window, '\n'); at >= 0 {
			return size + int64(at) + 1, nil
		}
	}
	return 0, nil
}
