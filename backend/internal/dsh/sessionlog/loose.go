package sessionlog

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-keeper/backend/internal/fsx"
)

const (
	// A first frame that is longer than a header can be held events too.
	searchBytes   = 2 * maxHeaderBytes
	maxCandidates = 64
	// minZeroTail tells the zeros that a power cut leaves from a checksum that happens to end in some.
	minZeroTail = 8
)

// ReadLoosely streams the lines of a log whatever its name says and however it is framed. It passes over a garbled start,
// and says so, and over a torn or zeroed end. Damage in between is an error.
func ReadLoosely(ctx context.Context, path string, visit func(line []byte) error) (garbled bool, err error) {
	file, err := fsx.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	size, visit := fsx.StampOf(path).Size, withinDepth(visit)
	start := firstFrame(file, size)
	source := io.NewSectionReader(file, max(start, 0), size)
	if start < 0 {
		return false, explain(eachLine(ctx, transform.NewReader(source, unicode.BOMOverride(transform.Nop)), visit), path, 0)
	}
	decoder := borrowDecoder()
	defer decoder.release()
	seen := 0
	if err = decoder.Reset(source); err == nil {
		err = eachLine(ctx, decoder, func(line []byte) error {
			seen++
			return visit(line)
		})
	}
	read, _ := source.Seek(0, io.SeekCurrent)
	if errors.Is(err, io.ErrUnexpectedEOF) && !holdsFrameAfterTear(file, start, size) {
		err = readPastTornChecksum(ctx, io.NewSectionReader(file, start, read), seen, visit)
	} else if zeros := zeroTail(file, size); zeros >= minZeroTail && start+read > size-zeros &&
		ctx.Err() == nil && !errors.Is(err, errLongLine) && !errors.Is(err, errDeepLine) {
		err = nil
	}
	if err == nil || ctx.Err() != nil {
		return start > 0, explain(err, path, start+read)
	}
	// The decoder notices damage only once it has read past it.
	return start > 0, explain(err, path, endOfWholeFrames(file, start, start+read, size))
}

// readPastTornChecksum visits the lines after those seen. DSH recovers a last block that lacks only its checksum, while
// the usual decoder holds it back.
func readPastTornChecksum(ctx context.Context, frames io.Reader, seen int, visit func(line []byte) error) (refused error) {
	padded := io.MultiReader(frames, bytes.NewReader(make([]byte, checksumSize)))
	decoder, err := zstd.NewReader(padded, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes), zstd.IgnoreChecksum(true))
	if err != nil {
		return err
	}
	defer decoder.Close()
	// A tear anywhere else fails here as it did before.
	_ = eachLine(ctx, decoder, func(line []byte) error {
		if seen--; seen < 0 {
			refused = visit(line)
		}
		return refused
	})
	return cmp.Or(refused, ctx.Err())
}

func eachLine(ctx context.Context, source io.Reader, visit func(line []byte) error) (err error) {
	text := bufio.NewReaderSize(source, bufferBytes)
	for line := []byte(nil); err == nil; {
		line, err = readLine(text, line[:0], maxLineBytes)
		if whole := bytes.TrimSpace(line); len(whole) > 0 && (err == nil || json.Valid(whole)) {
			if err := errors.Join(ctx.Err(), visit(whole)); err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// firstFrame gives where the first frame that decodes begins, or -1 for plain text.
func firstFrame(file *os.File, size int64) int64 {
	if at := wholeFrameFrom(file, 0, size); at >= 0 {
		return at
	}
	head := make([]byte, len(frameMagic))
	if _, _ = file.ReadAt(head, 0); bytes.Equal(head, frameMagic) {
		return 0
	}
	return -1
}

func wholeFrameFrom(file io.ReaderAt, from, size int64) int64 {
	window := make([]byte, max(min(size-from, searchBytes), 0))
	_, _ = file.ReadAt(window, from)
	for at, tries := 0, 0; tries < maxCandidates; at, tries = at+1, tries+1 {
		next := bytes.Index(window[at:], frameMagic)
		if next < 0 {
			break
		}
		at += next
		if _, err := skipFrame(file, from+int64(at), size); err == nil {
			return from + int64(at)
		}
	}
	return -1
}

// skipFrame decodes one frame, and gives its end.
func skipFrame(file io.ReaderAt, start, size int64) (int64, error) {
	log := openFrames(bufio.NewReader(io.NewSectionReader(file, start, size)), start)
	defer log.close()
	frame, err := log.next()
	if err == nil {
		err = eachLine(context.Background(), frame, func([]byte) error { return nil })
	}
	// The caller meets that line too, and names the limit.
	if errors.Is(err, errLongLine) {
		return size, nil
	}
	return log.cutter.offset, err
}

// holdsFrameAfterTear notices what was appended behind a torn frame, which a decoder takes for the rest of that frame.
func holdsFrameAfterTear(file *os.File, start, size int64) bool {
	tear := endOfWholeFrames(file, start, size, size)
	return tear < size && wholeFrameFrom(file, tear+1, size) >= 0
}

// endOfWholeFrames gives where the first frame that does not decode begins. It tries none that begins at limit or later.
func endOfWholeFrames(file io.ReaderAt, start, limit, size int64) int64 {
	for start < limit {
		end, err := skipFrame(file, start, size)
		if err != nil {
			break
		}
		start = end
	}
	return start
}

func zeroTail(file *os.File, size int64) (zeros int64) {
	block := make([]byte, bufferBytes)
	for zeros < size {
		block = block[:min(int64(len(block)), size-zeros)]
		if _, err := file.ReadAt(block, size-zeros-int64(len(block))); err != nil {
			break
		}
		rest := len(bytes.TrimRight(block, "\x00"))
		if zeros += int64(len(block) - rest); rest > 0 {
			break
		}
	}
	return zeros
}
