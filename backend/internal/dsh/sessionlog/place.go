package sessionlog

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// maxGaps bounds the damaged stretches that Salvage steps over.
const maxGaps = 100

var (
	frameMagic    = []byte{0x28, 0xB5, 0x2F, 0xFD}
	byteOrderMark = []byte("\uFEFF")
)

// Place is where a line starts.
type Place struct {
	// Frame is the offset in the file of the line's frame. In a plain log it is that of the line itself.
	Frame int64
	// Text is the line's offset in the frame's text.
	Text int64
}

// Salvage is Scan for a reader, who wants whatever decodes. It also tells each line's place, takes plain lines under
// a compressed log's name, and goes on after a damaged frame or a line that is too deep. Its error is the first that it met.
func Salvage(ctx context.Context, path string, from Cursor, visit func(line []byte, at Place)) (End, error) {
	file, err := fsx.Open(path)
	if err != nil {
		return End{Cursor: from}, err
	}
	defer func() { _ = file.Close() }()
	scan := &scanner{ctx: ctx, file: file, whole: from.Offset}
	var first error
	scan.visit = func(line []byte) error {
		if fsx.IsTooDeep(line) {
			first = cmp.Or(first, explain(errDeepLine, path, scan.whole))
		} else {
			visit(bytes.TrimPrefix(line, byteOrderMark), Place{Frame: scan.whole, Text: scan.inFrame})
		}
		return nil
	}
	if !holdsFrames(file, path) {
		err = scan.plain()
		return End{Cursor: cursorAt(file, scan.whole), Torn: scan.torn}, cmp.Or(ctx.Err(), first, explain(err, path, scan.whole))
	}
	for range maxGaps {
		err = scan.compressed()
		first = cmp.Or(first, explain(err, path, scan.whole))
		if err == nil || ctx.Err() != nil {
			break
		}
		next, found := nextFrame(file, scan.whole+1)
		if !found {
			break
		}
		scan.whole = next
	}
	return End{Cursor: cursorAt(file, scan.whole), Torn: scan.torn}, cmp.Or(ctx.Err(), first)
}

func holdsFrames(file *os.File, path string) bool {
	var first [1]byte
	_, _ = file.ReadAt(first[:], 0)
	return first[0] == frameMagic[0] || isCompressed(path) && first[0] != '{'
}

func readerAt(file io.ReaderAt, offset int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(file, offset, math.MaxInt64-offset), bufferBytes)
}

func nextFrame(file *os.File, from int64) (offset int64, found bool) {
	window := make([]byte, bufferBytes)
	for ; ; from += int64(len(window) - len(frameMagic)) {
		n, err := file.ReadAt(window, from)
		if at := bytes.Index(window[:n], frameMagic); at >= 0 {
			return from + int64(at), true
		}
		if err != nil {
			return 0, false
		}
	}
}

// ReadAt visits the lines at these places, in the order of the file. It decodes only their frames, each once.
// A line is valid only during its visit, which is told its index in places.
func ReadAt(ctx context.Context, path string, places []Place, visit func(index int, line []byte)) error {
	if len(places) == 0 {
		return nil
	}
	file, err := fsx.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	order := make([]int, len(places))
	for index := range order {
		order[index] = index
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(places[a].Frame, places[b].Frame), cmp.Compare(places[a].Text, places[b].Text))
	})

	reader := placeReader{file: file, source: readerAt(file, 0), at: Place{Frame: -1}}
	if holdsFrames(file, path) {
		reader.log, reader.text = openFrames(reader.source, 0), bufio.NewReaderSize(nil, bufferBytes)
		defer reader.log.close()
	}
	defer func() {
		if cap(reader.line) >= hugeLineBytes {
			reader.line = nil
			debug.FreeOSMemory()
		}
	}()
	for _, index := range order {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := reader.moveTo(places[index]); err != nil || fsx.IsTooDeep(reader.line) {
			return wording.New("log-rewritten", "path", path)
		}
		visit(index, withoutLineEnd(reader.line))
	}
	return nil
}

// placeReader holds the line at one place, and moves forward from there.
type placeReader struct {
	file         *os.File
	source, text *bufio.Reader
	// log is nil for a plain log.
	log  *frames
	at   Place
	line []byte
}

func (r *placeReader) moveTo(place Place) (err error) {
	if place == r.at {
		return nil
	}
	passed := r.at.Text + int64(len(r.line))
	if place.Frame != r.at.Frame {
		if err := r.enter(place.Frame); err != nil {
			return err
		}
		passed = 0
	}
	if _, err = r.text.Discard(int(place.Text - passed)); err != nil {
		return err
	}
	r.at = place
	r.line, err = readLine(r.text, r.line[:0], maxLineBytes)
	return err
}

func (r *placeReader) enter(offset int64) error {
	r.source.Reset(io.NewSectionReader(r.file, offset, math.MaxInt64-offset))
	if r.log == nil {
		r.text = r.source
		return nil
	}
	frame, err := r.log.next()
	r.text.Reset(frame)
	return err
}
