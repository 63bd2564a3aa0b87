package sessionlog

import "dsh-keeper/backend/internal/wording"

// The faults of a log's bytes, name and place that a repair can end.
const (
	ErrNotZstd       wording.Kind = "log-not-zstd"
	ErrFirstFrame    wording.Kind = "log-first-frame"
	ErrDamaged       wording.Kind = "log-damaged"
	ErrOtherEncoding wording.Kind = "log-other-encoding"
	ErrNoHeader      wording.Kind = "log-no-header"
	ErrRetiredKeys   wording.Kind = "log-retired-keys"
	ErrBothEncodings wording.Kind = "log-both-encodings"
	ErrDuplicate     wording.Kind = "log-duplicate"
	ErrWrongVersion  wording.Kind = "log-wrong-version"
	ErrMisplaced     wording.Kind = "log-misplaced"
	ErrOnlyCopy      wording.Kind = "log-only-copy"
)
