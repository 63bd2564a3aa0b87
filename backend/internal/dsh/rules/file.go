package rules

import (
	"context"
	"io"
	"slices"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// Verdict has the first breach of each kind in a log, in their order.
type Verdict []Breach

// Add takes more breaches in.
func (v *Verdict) Add(breaches []Breach) {
	for _, breach := range breaches {
		if !v.has(breach) {
			breach.Fix = noFix
			*v = append(*v, breach)
		}
	}
}

func (v Verdict) has(breach Breach) bool {
	return slices.ContainsFunc(v, func(known Breach) bool { return known.Rule == breach.Rule && known.Migration == breach.Migration })
}

// First gives the first breach for which a home's DSH refuses the log, or nil.
func (v Verdict) First(upgraded bool) *Breach {
	if at := slices.IndexFunc(v, func(breach Breach) bool { return breach.Applies(upgraded) }); at >= 0 {
		return &v[at]
	}
	return nil
}

// Since gives the kinds of breach that an earlier verdict lacks.
func (v Verdict) Since(earlier Verdict) Verdict {
	return slices.DeleteFunc(slices.Clone(v), earlier.has)
}

// typeOf saves a search and a copy for the line just added, if its type is known and was not brought up to date.
func (j *Judge) typeOf(line []byte) string {
	if j.kind != nil && !j.disordered && len(line) == len(j.line) {
		return j.kind.name
	}
	return event.Type(line)
}

// Read judges a whole log. It shows each line to observe, which may be nil. Its error is about the file or its frames.
func Read(ctx context.Context, path string, observe func(eventType string, line []byte)) (Verdict, error) {
	file, err := fsx.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadIn(ctx, path, file, observe)
}

// ReadIn is Read for a log that is no file of its own.
func ReadIn(ctx context.Context, path string, file io.ReaderAt, observe func(eventType string, line []byte)) (verdict Verdict, err error) {
	var judge Judge
	_, err = sessionlog.ScanIn(ctx, path, file, sessionlog.Cursor{}, func(line []byte) error {
		if verdict.Add(judge.Add(line)); observe != nil {
			observe(judge.typeOf(line), line)
		}
		return nil
	})
	verdict.Add(judge.End())
	return verdict, err
}
