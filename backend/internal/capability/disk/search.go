package disk

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	digestLength = 64
	chunkBytes   = 256 << 10
)

var frameMagic = []byte{0x28, 0xB5, 0x2F, 0xFD}

// searcher looks for digests in any text. It knows no event and no key, so it cannot miss a new kind of reference, and
// it also finds the paths that DSH 0.2 tells the model to pass on.
type searcher struct {
	wanted map[string]bool
	found  []string
}

func isHex(c byte) bool { return c-'0' < 10 || c-'a' < 6 }

// in looks at every 64th byte until it meets a digit, because each digest covers one of those.
func (s *searcher) in(text []byte) {
	for at := digestLength - 1; at < len(text); at += digestLength {
		if !isHex(text[at]) {
			continue
		}
		start := at
		for start > 0 && isHex(text[start-1]) {
			start--
		}
		for at < len(text) && isHex(text[at]) {
			at++
		}
		// An escape such as \b or \u001e runs into a digest that follows it.
		for ; start+digestLength <= at; start++ {
			if digest := text[start : start+digestLength]; s.wanted[string(digest)] && !slices.Contains(s.found, string(digest)) {
				s.found = append(s.found, string(digest))
			}
		}
	}
}

// inStream says whether the bytes start as a compressed log does.
func (s *searcher) inStream(ctx context.Context, stream io.Reader, size int64) (framed bool, err error) {
	text := transform.NewReader(stream, unicode.BOMOverride(transform.Nop))
	chunk := make([]byte, min(size, chunkBytes)+2*digestLength)
	for kept := 0; ctx.Err() == nil; kept = copy(chunk, chunk[len(chunk)-digestLength:]) {
		count, err := io.ReadFull(text, chunk[kept:])
		framed = framed || kept == 0 && bytes.HasPrefix(chunk[:count], frameMagic)
		if s.in(chunk[:kept+count]); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return framed, nil
		} else if err != nil {
			return framed, err
		}
	}
	return framed, ctx.Err()
}

// inBytes also covers the end of a torn log, from which DSH may recover more than Keeper decodes.
func (s *searcher) inBytes(ctx context.Context, from source, size int64) (framed bool, err error) {
	if from.replaced {
		err = fsx.Retry(func(err error) bool { return errors.Is(err, fsx.ErrChanged) }, func() error {
			pieces, err := fsx.InPieces(from.path)
			if err == nil {
				framed, err = s.inStream(ctx, pieces, size)
			}
			return err
		})
		return framed, err
	}
	file, err := fsx.Open(from.path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	return s.inStream(ctx, file, size)
}

// inFile fails for a log of which any part cannot be searched.
func (s *searcher) inFile(ctx context.Context, from source, size int64) error {
	framed, err := s.inBytes(ctx, from, size)
	_, isLog := sessionlog.ParseName(from.name)
	_, isCopy := sessionlog.ParseCopyName(from.name)
	if err != nil || !framed && !isLog && !isCopy {
		return err
	}
	lines, unsound := 0, false
	garbled, err := sessionlog.ReadLoosely(ctx, from.path, func(line []byte) error {
		s.in(line)
		// The original of a repair has bad lines as a rule, and can be searched as long as they are text.
		lines, unsound = lines+1, unsound || isLog && from.inDSH && !fsx.IsJSON(line) || (isLog || isCopy) && bytes.IndexByte(line, 0) >= 0
		return nil
	})
	if errors.Is(err, sessionlog.ErrDamaged) || err == nil && (garbled || unsound || isLog && lines == 0) {
		return wording.New("attachments-log-garbled", "path", from.path)
	}
	return err
}
