package sessionlog

import (
	"bufio"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxWindowBytes is zstd's own default limit, which DSH's reader has too.
const maxWindowBytes = 128 << 20

const (
	blockHeaderSize = 3
	checksumSize    = 4
	runLengthBlock  = 1
)

var (
	errTorn     = errors.New("the last frame ends early")
	errNotFrame = errors.New("no zstd frame starts here")
)

var decoders = sync.Pool{New: func() any {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	return decoder
}}

func release(decoder *zstd.Decoder) {
	_ = decoder.Reset(nil)
	decoders.Put(decoder)
}

// frameCutter passes on the bytes of one zstd frame at a time. The decoder alone would run frames together, and
// where each one ends is what tells a torn tail from damage and lets a later read resume.
type frameCutter struct {
	source *bufio.Reader
	// offset is the position in the file of the next byte to be passed on.
	offset int64
	// pending counts the bytes left of the frame's header or of the current block.
	pending  int
	checksum bool
	last     bool
	torn     bool
}

// next moves to the following frame. It returns io.EOF at a clean end of the file.
func (c *frameCutter) next() error {
	start, err := c.source.Peek(zstd.HeaderMaxSize)
	if len(start) == 0 || (err != nil && !errors.Is(err, io.EOF)) {
		return err
	}
	var header zstd.Header
	err = header.Decode(start)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTorn
	case err != nil || header.Skippable:
		return errNotFrame
	}
	c.pending, c.checksum, c.last = header.HeaderSize, header.HasCheckSum, false
	return nil
}

func (c *frameCutter) Read(into []byte) (int, error) {
	if c.pending == 0 {
		if c.last {
			return 0, io.EOF
		}
		if err := c.startBlock(); err != nil {
			return 0, c.endedEarly(err)
		}
	}
	n, err := c.source.Read(into[:min(len(into), c.pending)])
	c.pending -= n
	c.offset += int64(n)
	return n, c.endedEarly(err)
}

func (c *frameCutter) startBlock() error {
	start, err := c.source.Peek(blockHeaderSize)
	if err != nil {
		return err
	}
	header := int(start[0]) | int(start[1])<<8 | int(start[2])<<16
	size := header >> 3
	if header>>1&3 == runLengthBlock {
		size = 1
	}
	c.last = header&1 == 1
	c.pending = blockHeaderSize + size
	if c.last && c.checksum {
		c.pending += checksumSize
	}
	return nil
}

func (c *frameCutter) endedEarly(err error) error {
	if errors.Is(err, io.EOF) {
		c.torn = true
		return errTorn
	}
	return err
}

// frames decodes a compressed log one frame at a time.
type frames struct {
	cutter  frameCutter
	decoder *zstd.Decoder
}

func openFrames(source *bufio.Reader, offset int64) *frames {
	decoder, _ := decoders.Get().(*zstd.Decoder)
	return &frames{cutter: frameCutter{source: source, offset: offset}, decoder: decoder}
}

// next gives the text of the following frame.
func (f *frames) next() (io.Reader, error) {
	if err := f.cutter.next(); err != nil {
		return nil, err
	}
	return f.decoder, f.decoder.Reset(&f.cutter)
}

// isTorn says whether err only means that the file ends inside a frame.
func (f *frames) isTorn(err error) bool { return f.cutter.torn || errors.Is(err, errTorn) }

func (f *frames) close() { release(f.decoder) }

var encoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(true))
	return encoder
})

// AppendFrame adds whole lines to a compressed log as one checksummed frame.
func AppendFrame(log, lines []byte) []byte { return encoder().EncodeAll(lines, log) }
