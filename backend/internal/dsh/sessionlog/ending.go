package sessionlog

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/fsx"
)

// maxEndingBytes bounds the text of a log's last frames.
const maxEndingBytes = 8 << 20

// SummarizeEnding reads a log from its end, far enough back to see all that follows an event, and the last activity if
// that is later than a time. It gives up where that is far, or where anything is amiss: Summarize then tells.
func SummarizeEnding(path string, afterSeq, activeAfter int64) (_ Summary, found bool) {
	file, err := fsx.Open(path)
	if err != nil {
		return Summary{}, false
	}
	defer func() { _ = file.Close() }()
	size, err := file.Seek(0, io.SeekEnd)
	for window := int64(512); err == nil && window <= 1<<21; window *= 8 {
		var text []byte
		if text, err = ending(file, max(size-window, 0), size, isCompressed(path)); err != nil {
			break
		}
		var summary Summary
		for line := range bytes.Lines(text) {
			if summary.Fold(line) != nil {
				return Summary{}, false
			}
		}
		first, _, _ := bytes.Cut(text, []byte("\n"))
		kind := event.Type(first)
		seq, _ := event.Numbering(kind, first)
		if window >= size || seq.Exists() && seq.Int() <= afterSeq+1 && (summary.ActiveAt > 0 || event.Time(kind, first) <= activeAfter) {
			return summary, true
		}
	}
	return Summary{}, false
}

// ending gives the text of the frames, or the lines, that start in this part of the file.
func ending(file io.ReaderAt, from, size int64, compressed bool) ([]byte, error) {
	data := make([]byte, size-from)
	if _, err := file.ReadAt(data, from); err != nil {
		return nil, err
	}
	if !compressed {
		if from > 0 {
			_, data, _ = bytes.Cut(data, []byte("\n"))
		}
	} else if start := bytes.Index(data, frameMagic); start < 0 {
		return nil, nil
	} else {
		decoder, _ := decoders.Get().(*zstd.Decoder)
		defer decoders.Put(decoder)
		err := decoder.Reset(bytes.NewReader(data[start:]))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(decoder, maxEndingBytes))
		}
		if _ = decoder.Reset(nil); err != nil {
			return nil, err
		}
	}
	if len(data) > 0 && data[len(data)-1] != '\n' || len(data) == maxEndingBytes {
		return nil, errPartialLine
	}
	return data, nil
}
