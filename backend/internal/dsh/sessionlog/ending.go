package sessionlog

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/fsx"
)

const (
	firstWindowBytes = 4 << 10
	// maxEndingBytes bounds both the bytes that are read from a log's end, and their text.
	maxEndingBytes = 8 << 20
)

var errFarBack = errors.New("too far from the end of the log")

// SummarizeEnding reads a log from its end, far enough back to see all that follows an event, and the last activity if
// that is later than a time. It gives up where that is far, or where anything is amiss: Summarize then tells.
// It leaves out TurnOpen and End.
func SummarizeEnding(path string, afterSeq, activeAfter int64) (all Summary, found bool) {
	file, err := fsx.Open(path)
	if err != nil {
		return Summary{}, false
	}
	defer func() { _ = file.Close() }()
	log := backwards{file: file, compressed: isCompressed(path), decoder: borrowDecoder()}
	defer log.decoder.release()
	if log.from, err = file.Seek(0, io.SeekEnd); err != nil {
		return Summary{}, false
	}
	for {
		text, err := log.previous()
		if err != nil {
			return Summary{}, false
		}
		var part Summary
		for line := range bytes.Lines(text) {
			if kind := event.Type(line); kind == "" || Summarizes(kind) && part.Fold(line) != nil {
				return Summary{}, false
			}
		}
		all = Summary{
			Title: cmp.Or(all.Title, part.Title), Started: all.Started || part.Started, AskedAt: cmp.Or(all.AskedAt, part.AskedAt),
			LastPromptAt: cmp.Or(all.LastPromptAt, part.LastPromptAt), ActiveAt: cmp.Or(all.ActiveAt, part.ActiveAt),
		}
		first, _, _ := bytes.Cut(text, []byte("\n"))
		kind := event.Type(first)
		seq, _ := event.Numbering(kind, first)
		if kind == event.Header || seq.Exists() && seq.Int() <= afterSeq+1 && (all.ActiveAt > 0 || event.Time(kind, first) <= activeAfter) {
			return all, true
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

// lastIndex is several times as fast as bytes.LastIndex where the first byte is rare.
func lastIndex(data, sought []byte) int {
	for at := len(data); at >= 0; {
		if at = bytes.LastIndexByte(data[:at], sought[0]); at >= 0 && bytes.HasPrefix(data[at:], sought) {
			return at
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
