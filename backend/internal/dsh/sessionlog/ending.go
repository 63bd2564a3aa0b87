package sessionlog

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/fsx"
)

const (
	firstWindowBytes = 4 << 10
	// maxEndingBytes bounds both the bytes that are read from a log's end, and their text.
	maxEndingBytes = 8 << 20
)

var errFarBack = errors.New("too far from the end of the log")

// Ending is what some of a log's last frames say. Its Summary leaves out TurnOpen and End.
type Ending struct {
	Summary
	// The earliest line that was read is the header, or else has this seq, if it is numbered, and this time.
	whole, numbered bool
	seq, time       int64
}

// Covers says whether it has all that follows an event, and the last activity if that is later than a time.
func (e *Ending) Covers(afterSeq, activeAfter int64) bool {
	return e != nil && (e.whole || e.numbered && e.seq <= afterSeq+1 && (e.ActiveAt > 0 || e.time <= activeAfter))
}

// prepend takes in the lines that come before those so far, unless one is amiss.
func (e *Ending) prepend(text []byte) (sound bool) {
	var part Summary
	for line := range bytes.Lines(text) {
		if kind := event.Type(line); kind == "" || Summarizes(kind) && part.Fold(line) != nil {
			return false
		}
	}
	e.Summary = Summary{
		Title: cmp.Or(e.Title, part.Title), Started: e.Started || part.Started, AskedAt: cmp.Or(e.AskedAt, part.AskedAt),
		LastPromptAt: cmp.Or(e.LastPromptAt, part.LastPromptAt), ActiveAt: cmp.Or(e.ActiveAt, part.ActiveAt),
	}
	first, _, _ := bytes.Cut(text, []byte("\n"))
	kind := event.Type(first)
	seq, _ := event.Numbering(kind, first)
	e.whole, e.numbered, e.seq, e.time = kind == event.Header, seq.Exists(), seq.Int(), event.Time(kind, first)
	return true
}

// ReadEnding reads a log from its end until that Covers an event and a time. It gives nil where that is far, or where
// anything is amiss: Summarize then tells.
func ReadEnding(path string, afterSeq, activeAfter int64) *Ending {
	file, err := fsx.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	return readEnding(file, func(read *Ending) bool { return read.Covers(afterSeq, activeAfter) })
}

// LastFrame reads only an open log's last frame, or a plain one's last line. It gives nil where anything is amiss.
func LastFrame(file *os.File) *Ending { return readEnding(file, func(*Ending) bool { return true }) }

func readEnding(file *os.File, isEnough func(*Ending) bool) *Ending {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	log := backwards{file: file, compressed: isCompressed(file.Name()), decoder: borrowDecoder(), from: size}
	defer log.decoder.release()
	for read := new(Ending); ; {
		if text, err := log.previous(); err != nil || !read.prepend(text) {
			return nil
		}
		if isEnough(read) {
			return read
		}
	}
}

// EndsWith says whether a log's last frame, or one of a plain log's last lines, holds this text.
func EndsWith(path, text string) bool {
	const lastLines = 32
	file, err := fsx.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	log := backwards{file: file, compressed: isCompressed(path), decoder: borrowDecoder()}
	defer log.decoder.release()
	log.from, err = file.Seek(0, io.SeekEnd)
	for read := 0; err == nil && (read == 0 || !log.compressed && read < lastLines); read++ {
		var last []byte
		if last, err = log.previous(); bytes.Contains(last, []byte(text)) {
			return true
		}
	}
	return false
}

// backwards gives a log's frames, or a plain log's lines, from the last to the first.
type backwards struct {
	file       io.ReaderAt
	compressed bool
	decoder    *decoder
	// window is the file's bytes at from, up to what was given last.
	window []byte
	from   int64
	// read counts the file's bytes so far, and decoded their text.
	read, decoded int64
	text          bytes.Buffer
}

// previous gives whole lines, which are valid until the next call.
func (b *backwards) previous() (text []byte, err error) {
	start := b.lastStart()
	for ; start < 0; start = b.lastStart() {
		more := min(max(b.read, firstWindowBytes), b.from)
		if b.read += more; more == 0 || b.read > maxEndingBytes {
			return nil, errFarBack
		}
		// Reusing the room moves what is left of the window towards the end.
		room := b.decoder.window
		if size := int(more) + len(b.window); size > len(room) {
			room = make([]byte, size)
		}
		b.from, b.window = b.from-more, append(room[:more], b.window...)
		if _, err := b.file.ReadAt(b.window[:more], b.from); err != nil {
			return nil, err
		}
	}
	if b.window, text = b.window[:start], b.window[start:]; b.compressed {
		text, err = b.decode(text)
	}
	if err == nil && !bytes.HasSuffix(text, []byte("\n")) {
		return nil, errPartialLine
	}
	return text, err
}

// lastStart may take bytes inside a frame for the start of one. They then do not decode.
func (b *backwards) lastStart() int {
	if b.compressed {
		return lastIndex(b.window, frameMagic)
	}
	if len(b.window) > 0 {
		if end := bytes.LastIndexByte(b.window[:len(b.window)-1], '\n'); end >= 0 || b.from == 0 {
			return end + 1
		}
	}
	return -1
}

// lastIndex looks forwards through one stretch after another, from the end. Only that search is done many bytes at a time.
func lastIndex(data, sought []byte) int {
	const stretch = 1 << 10
	for end := len(data); end > 0; end -= stretch {
		last, part := -1, data[:min(end+len(sought)-1, len(data))]
		for from := max(end-stretch, 0); ; from = last + 1 {
			next := bytes.Index(part[from:], sought)
			if next < 0 {
				break
			}
			last = from + next
		}
		if last >= 0 {
			return last
		}
	}
	return -1
}

func (b *backwards) decode(frame []byte) ([]byte, error) {
	if text, ok := b.decoder.small(frame); ok && b.decoded+int64(len(text)) < maxEndingBytes {
		b.decoded += int64(len(text))
		return text, nil
	}
	if err := b.decoder.Reset(bytes.NewReader(frame)); err != nil {
		return nil, err
	}
	b.text.Reset()
	size, err := b.text.ReadFrom(io.LimitReader(b.decoder, maxEndingBytes))
	if b.decoded += size; b.decoded >= maxEndingBytes {
		return nil, errFarBack
	}
	return b.text.Bytes(), err
}
