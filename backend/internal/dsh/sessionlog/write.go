package sessionlog

import "io"

const frameBytes = 256 << 10

// Writer writes a whole log, with its header in a frame of its own.
type Writer struct {
	out        io.Writer
	compressed bool
	pending    []byte
	begun      bool
}

// NewWriter is ready for the header.
func NewWriter(out io.Writer, compressed bool) *Writer {
	return &Writer{out: out, compressed: compressed}
}

// Line takes a line without its newline.
func (w *Writer) Line(line []byte) error {
	if w.pending = append(append(w.pending, line...), '\n'); w.begun && len(w.pending) < frameBytes {
		return nil
	}
	w.begun = true
	return w.Flush()
}

// Flush ends the frame.
func (w *Writer) Flush() error {
	text := w.pending
	if w.compressed && len(text) > 0 {
		text = AppendFrame(nil, text)
	}
	w.pending = w.pending[:0]
	_, err := w.out.Write(text)
	return err
}
