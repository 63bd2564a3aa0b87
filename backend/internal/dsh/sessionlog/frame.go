package sessionlog

import (
	"bufio"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
)

// maxWindowBytes is zstd's own default limit, which DSH's reader has too.
const maxWindowBytes = 128 << 20

// smallTextBytes is the most text that is decoded at once.
const smallTextBytes = 256 << 10

const (
	blockHeaderSize = 3
	checksumSize    = 4
	runLengthBlock  = 1
)

var (
	errTorn     = errors.New("the last frame ends early")
	errNotFrame = errors.New("no zstd frame starts here")
)

// decoder streams a frame, or decodes a small one at once.
type decoder struct {
	*zstd.Decoder
	// text and window are room for a small frame's text, and for the end of a log.
	text, window []byte
}

var decoders = sync.Pool{New: func() any {
	reader, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes), zstd.WithDecodeAllCapLimit(true))
	return &decoder{Decoder: reader, text: make([]byte, smallTextBytes), window: make([]byte, bufferBytes)}
}}

func borrowDecoder() *decoder {
	borrowed, _ := decoders.Get().(*decoder)
	return borrowed
}

func (d *decoder) release() {
	_ = d.Reset(nil)
	decoders.Put(d)
}

// small gives a frame's text, which is valid until the next call. It declines a frame that is large or has any fault,
// so that streaming alone says what is wrong.
func (d *decoder) small(frame []byte) (text []byte, ok bool) {
	// A stream that was left unfinished would keep DecodeAll waiting.
	_ = d.Reset(nil)
	text, err := d.DecodeAll(frame, d.text[:0])
	return text, err == nil
}

// wholeFrame gives the frame that data starts with, or nil unless all of it is there.
func wholeFrame(data []byte) []byte {
	var header zstd.Header
	if header.Decode(data) != nil || header.Skippable {
		return nil
	}
	for end := header.HeaderSize; end+blockHeaderSize <= len(data); {
		size, last := blockSize(data[end:], header.HasCheckSum)
		if end += size; last && end <= len(data) {
			return data[:end]
		}
	}
	return nil
}

// blockSize counts a block's header, and after the last block the frame's checksum.
func blockSize(start []byte, checksum bool) (size int, last bool) {
	header := int(start[0]) | int(start[1])<<8 | int(start[2])<<16
	if size, last = header>>3, header&1 == 1; header>>1&3 == runLengthBlock {
		size = 1
	}
	if last && checksum {
		size += checksumSize
	}
	return blockHeaderSize + size, last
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
	c.pending, c.last = blockSize(start, c.checksum)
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
	decoder *decoder
}

func openFrames(source *bufio.Reader, offset int64) *frames {
	return &frames{cutter: frameCutter{source: source, offset: offset}, decoder: borrowDecoder()}
}

// next gives the text of the following frame.
func (f *frames) next() (io.Reader, error) {
	if err := f.cutter.next(); err != nil {
		return nil, err
	}
	return f.decoder, f.decoder.Reset(&f.cutter)
}

// nextSmall is a quicker next for nearly all frames: small and sound ones of whole lines. Otherwise it does not move.
func (f *frames) nextSmall() (text []byte, ok bool) {
	source := f.cutter.source
	// If this read fails, next repeats it and reports why.
	_, _ = source.Peek(1)
	buffered, _ := source.Peek(source.Buffered())
	frame := wholeFrame(buffered)
	if frame == nil {
		return nil, false
	}
	if text, ok = f.decoder.small(frame); !ok || len(text) == 0 || text[len(text)-1] != '\n' {
		return nil, false
	}
	_, _ = source.Discard(len(frame))
	f.cutter.offset += int64(len(frame))
	return text, true
}

// isTorn says whether err only means that the file ends inside a frame.
func (f *frames) isTorn(err error) bool { return f.cutter.torn || errors.Is(err, errTorn) }

func (f *frames) close() { f.decoder.release() }

// encoderRest is how long an unused encoder is kept. It takes 19 MiB, and the tray may write no other frame all day.
const encoderRest = 2 * time.Second

var keptEncoder struct {
	sync.Mutex
	encoder *zstd.Encoder
	dropped *time.Timer
}

func encoder() *zstd.Encoder {
	kept := &keptEncoder
	kept.Lock()
	defer kept.Unlock()
	if kept.encoder == nil {
		kept.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderCRC(true))
	}
	if kept.dropped == nil {
		kept.dropped = time.AfterFunc(encoderRest, dropEncoder)
	}
	kept.dropped.Reset(encoderRest)
	return kept.encoder
}

func dropEncoder() {
	keptEncoder.Lock()
	defer keptEncoder.Unlock()
	keptEncoder.encoder = nil
}

// AppendFrame adds whole lines to a compressed log as one checksummed frame.
func AppendFrame(log, lines []byte) []byte { return encoder().EncodeAll(lines, log) }
