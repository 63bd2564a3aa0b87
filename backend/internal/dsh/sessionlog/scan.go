package sessionlog

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"runtime/debug"
	"strconv"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	maxLineBytes  = 128 << 20
	hugeLineBytes = 8 << 20
	bufferBytes   = 64 << 10
	tailBytes     = 32
)

var (
	errLongLine    = errors.New("a line is too long")
	errDeepLine    = errors.New("a line nests too deeply")
	errPartialLine = errors.New("a frame ends inside a line")
	errFalseTail   = errors.New("whole frames follow one that does not end")
)

const errPastLineLimit wording.Kind = "log-long-line"

// Cursor is the end of the last whole frame that was read, or of the last whole line in a plain log.
type Cursor struct {
	Offset int64
	// Tail is the bytes before Offset. While they are the same, the log has only been appended to.
	Tail string
}

// Fits says whether a scan of the log may resume here.
func (c Cursor) Fits(path string) bool {
	file, err := fsx.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return cursorAt(file, c.Offset) == c
}

func cursorAt(file io.ReaderAt, offset int64) Cursor {
	tail := make([]byte, min(offset, tailBytes))
	n, _ := file.ReadAt(tail, offset-int64(len(tail)))
	return Cursor{Offset: offset, Tail: string(tail[:n])}
}

// End says where a scan stopped.
type End struct {
	Cursor Cursor
	// Torn is true when the file ends inside a frame or line, as it does during a write and after a crash.
	// The whole lines of a torn frame were visited, and a scan from Cursor visits them again.
	Torn bool
}

// Scan streams the lines after from, the header included when from is zero. A line is valid only during its visit.
// No reader of this package passes on a line that nests past fsx.MaxDepth.
func Scan(ctx context.Context, path string, from Cursor, visit func(line []byte) error) (End, error) {
	file, err := fsx.Open(path)
	if err != nil {
		return End{Cursor: from}, err
	}
	defer func() { _ = file.Close() }()
	return ScanIn(ctx, path, file, from, visit)
}

// ScanIn is Scan for a log that is no file of its own, such as one in a backup. Its faults call it by this path.
func ScanIn(ctx context.Context, path string, file io.ReaderAt, from Cursor, visit func(line []byte) error) (_ End, err error) {
	scan := scanner{ctx: ctx, file: file, visit: withinDepth(visit), whole: from.Offset}
	if isCompressed(path) {
		err = scan.compressed()
	} else {
		err = scan.plain()
	}
	return End{Cursor: cursorAt(file, scan.whole), Torn: scan.torn}, explain(err, path, scan.whole)
}

func explain(err error, path string, offset int64) error {
	switch {
	case err == nil, fsx.IsUnreadable(err), errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, errLongLine):
		return errPastLineLimit.New("path", path, "limit", "128 MiB")
	case errors.Is(err, errDeepLine):
		return fsx.TooDeep(path)
	}
	return ErrDamaged.New("path", path, "offset", strconv.FormatInt(offset, 10), "detail", err.Error())
}

// IsPastLimit says that a reader stopped at a line which is too long or too deep for Keeper, and which DSH may read.
func IsPastLimit(why *wording.Reason) bool {
	return why.Is(errPastLineLimit) || why.Is(fsx.ErrTooDeep)
}

// withinDepth ends a reading at a line that is too deep, so that no visitor has to guard its own recursion.
func withinDepth(visit func(line []byte) error) func(line []byte) error {
	return func(line []byte) error {
		if fsx.IsTooDeep(line) {
			return errDeepLine
		}
		return visit(line)
	}
}

type scanner struct {
	ctx   context.Context
	file  io.ReaderAt
	visit func(line []byte) error
	line  []byte
	// whole is the offset up to which everything was complete.
	whole int64
	// inFrame is how much of the current frame's text was visited.
	inFrame int64
	torn    bool
}

func (s *scanner) plain() error {
	err := s.lines(readerAt(s.file, s.whole), func(length int) { s.whole += int64(length) })
	if errors.Is(err, errPartialLine) {
		s.torn = true
		return nil
	}
	return err
}

func (s *scanner) compressed() error {
	log := openFrames(readerAt(s.file, s.whole), s.whole)
	defer log.close()
	text := bufio.NewReaderSize(nil, bufferBytes)
	for {
		s.inFrame = 0
		if small, ok := log.nextSmall(); ok {
			if err := s.linesOf(small); err != nil {
				return err
			}
			s.whole = log.cutter.offset
			continue
		}
		frame, err := log.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			text.Reset(frame)
			err = s.lines(text, func(length int) { s.inFrame += int64(length) })
		}
		if log.isTorn(err) {
			// DSH takes this for a torn tail too, and would cut off the later frames with it.
			if wholeFrameFrom(s.file, s.whole+1, log.cutter.offset) >= 0 {
				return errFalseTail
			}
			s.torn = true
			return nil
		}
		if err != nil {
			return err
		}
		s.whole = log.cutter.offset
	}
}

func (s *scanner) linesOf(text []byte) error {
	for line := range bytes.Lines(text) {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if err := s.visit(withoutLineEnd(line)); err != nil {
			return err
		}
		s.inFrame += int64(len(line))
	}
	return s.ctx.Err()
}

func withoutLineEnd(line []byte) []byte {
	end := len(line)
	for end > 0 && (line[end-1] == '\n' || line[end-1] == '\r') {
		end--
	}
	return line[:end]
}

func (s *scanner) lines(text *bufio.Reader, visited func(length int)) (err error) {
	for s.ctx.Err() == nil {
		s.line, err = readLine(text, s.line[:0], maxLineBytes)
		switch {
		case errors.Is(err, io.EOF) && len(s.line) == 0:
			return nil
		case errors.Is(err, io.EOF):
			return errPartialLine
		case err != nil:
			return err
		}
		if err := s.visit(withoutLineEnd(s.line)); err != nil {
			return err
		}
		if len(s.line) >= hugeLineBytes {
			// The visit's copy would count as live, and let the heap grow to twice both before the next collection.
			debug.FreeOSMemory()
		}
		visited(len(s.line))
	}
	return s.ctx.Err()
}

// readLine appends one line with its newline. On an error it returns the part that it got.
func readLine(text *bufio.Reader, line []byte, limit int) ([]byte, error) {
	for {
		part, err := text.ReadSlice('\n')
		if len(line)+len(part) > limit {
			return nil, errLongLine
		}
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
		if len(line) >= hugeLineBytes && cap(line)-len(line) < text.Size() {
			return readHugeLine(text, line, limit)
		}
	}
}

// readHugeLine goes on with a line without growing it step by step, which would leave several times its size as garbage.
// It frees memory at once, since the collector would first let the heap double.
func readHugeLine(text *bufio.Reader, start []byte, limit int) (line []byte, err error) {
	debug.FreeOSMemory()
	defer debug.FreeOSMemory()
	parts, size := [][]byte{start}, len(start)
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = text.ReadSlice('\n')
		if size += len(part); size > limit {
			return nil, errLongLine
		}
		parts = append(parts, bytes.Clone(part))
	}
	// The room to spare is for the lines that repeat this message.
	line = make([]byte, 0, size+2*bufferBytes)
	for _, part := range parts {
		line = append(line, part...)
	}
	return line, err
}
