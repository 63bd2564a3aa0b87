package transfer

import (
	"cmp"
	"context"
	"io"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/wording"
)

// repair rewrites an unpacked log that its new home would refuse, and notes that on the item. The home that it came from
// may be gone, or have had nothing to repair. A log beyond repair stays as it is, and is refused.
func (p *importer) repair(ctx context.Context, dir string, item *change.Item) error {
	folder := catalog.Inspect(p.Home, dir, dir)
	if verdict, err := rules.Read(ctx, folder.Log, nil); err == nil && verdict.First(p.Upgraded) == nil {
		return nil
	}
	log := logrepair.Examine(ctx, folder.Log, p.Upgraded)
	if cmp.Or(log.Fatal, log.Unread, log.Left) != nil || log.Header == nil || len(log.Faults) == 0 && log.Misframed == nil {
		return ctx.Err()
	}
	err := p.Home.Writer.WriteStream(folder.Log, func(out io.Writer) error { return log.Write(ctx, out, log.Header, folder.Name.Compressed, false) })
	if err != nil {
		return err
	}
	item.Remark(log.Reasons()...)
	item.Remark(wording.New("import-repaired"))
	return p.Home.Writer.SetTime(folder.Log, folder.Stamp.Time().Add(moves.RebuildTimeOffset))
}
