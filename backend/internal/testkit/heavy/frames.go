package heavy

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// frameHeader is how Node starts a frame: with a checksum and a window of 2 MiB, and without the content's size.
const frameHeader = "\x28\xb5\x2f\xfd\x04\x58"

var encoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithWindowSize(2<<20))
	return encoder
})

// logWriter writes one log, and is afterwards what its cache record is made from.
type logWriter struct {
	plan
	author
	Tally
	out *bufio.Writer
	// lines wait for the next frame.
	lines, frame []byte

	created, lastPrompt, at int64
	seq, turn, step, steps  int
	// context is the tokens that the next request carries. The others are totals.
	context, input, cached, output int
	model                          string
}

func writeLog(home layout.Home, p plan, created time.Time) (*logWriter, error) {
	w := &logWriter{plan: p, author: author{rand.New(rand.NewPCG(7, uint64(p.number)))}, created: created.UnixMilli()}
	path := filepath.Join(home.SessionFolder(p.cwd, p.ID), sessionlog.Name{Compressed: true}.String())
	err := create(path, func(file *os.File) error {
		w.out = bufio.NewWriterSize(file, 64<<10)
		w.conversation()
		return w.out.Flush()
	})
	w.out, w.lines, w.frame = nil, nil, nil
	if err != nil {
		return nil, err
	}
	return w, os.Chtimes(path, time.UnixMilli(w.at), time.UnixMilli(w.at))
}

// line adds a line that stands for this many events.
func (w *logWriter) line(events int, format string, values ...any) {
	w.lines = append(fmt.Appendf(w.lines, format, values...), '\n')
	w.seq += events
	w.Lines++
}

// event takes the event's data, and whatever follows that in its envelope.
func (w *logWriter) event(kind, format string, values ...any) {
	w.at += w.Int64N(4)
	w.lines = fmt.Appendf(w.lines, `{"type":"%s","seq":%d,"time":%d,"data":`, kind, w.seq, w.at)
	w.line(1, format+"}", values...)
}

// flush ends a frame, as DSH does every 200 ms.
func (w *logWriter) flush() {
	w.frame = encoder().EncodeAll(w.lines, w.frame[:0])
	var header zstd.Header
	blocks, _ := header.DecodeAndStrip(w.frame)
	_, _ = w.out.WriteString(frameHeader)
	_, _ = w.out.Write(blocks)
	w.add(Tally{Compressed: int64(len(frameHeader) + len(blocks)), Decoded: int64(len(w.lines)), Frames: 1})
	w.lines, w.at = w.lines[:0], w.at+200
}
