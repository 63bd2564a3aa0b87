package transfer

import (
	"cmp"
	"context"
	"io"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/mend"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/part/bin"
)

func (e entry) isOlderFormat(part bin.Part) bool {
	return !slices.ContainsFunc(e.names[part.Name], func(file string) bool {
		name, isLog := sessionlog.ParseName(file)
		return isLog && name.Format == sessionlog.NewestFormat
	})
}

// upgrade mends an unpacked log that is sound for DSH 0.1, where only 0.2's migration would refuse it. The home that it
// came from had nothing to repair. One that would lose an event stays as it is, and is refused.
func upgrade(ctx context.Context, folder *catalog.Folder) error {
	verdict, err := rules.Read(ctx, folder.Log, nil)
	if isSound := err == nil && verdict.First(false) == nil; !isSound || len(verdict) == 0 {
		return ctx.Err()
	}
	log := mend.Examine(ctx, folder.Log, true)
	if cmp.Or(log.Fatal, log.Unread, log.Left) != nil || log.Refused > 0 {
		return ctx.Err()
	}
	err = fsx.WriteStream(folder.Log, func(out io.Writer) error { return log.Write(ctx, out, log.Header, folder.Name.Compressed, false) })
	return cmp.Or(err, fsx.SetTime(folder.Log, folder.Stamp.Time().Add(moves.Nudge)))
}
