//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/heavy"
)

const backupMemoryLimit = 100 << 20

func (b *bench) backup() {
	h := b.home(heavy.Spec{Conversations: 500, MeanBytes: heavy.UsualBytes})
	defer h.reset()
	dir := filepath.Join(b.scratch, "backup")
	check(os.Mkdir(dir, 0o700))
	defer func() { check(os.RemoveAll(dir)) }()
	own, repository, plain, password, peak := filepath.Join(dir, "keeper"), filepath.Join(dir, "restic"), filepath.Join(dir, "plain"),
		filepath.Join(dir, "password"), filepath.Join(dir, "peak")
	check(os.WriteFile(password, []byte("benchmark"), 0o600))
	restic := func(args ...string) job {
		return job{args: append([]string{"restic", "--repo", repository, "--password-file", password}, args...)}
	}
	// It is given the same files as Keeper, which leaves the cache out.
	byRestic := restic("backup", h.layout().Sessions(), h.layout().Registry()).prints(" saved", 1)
	byKeeper := b.keeper(h, "backup", "create", "--json", "--to", own).prints(`"problems":[],"notes":[]`, 1)
	byKeeper.args = append([]string{"time", "--format=%M", "--append", "--output=" + peak}, byKeeper.args...)
	byCopy := job{args: []string{"sh", "-c", `cp -r "$0" "$1" && sync -f "$1" && echo copied`, h.layout().Sessions(), plain}}.prints("copied", 1)
	without := func(paths ...string) func() {
		return func() {
			for _, path := range paths {
				check(os.RemoveAll(path))
			}
			syscall.Sync()
		}
	}
	share := func(name string, limit float64, keeper, baseline time.Duration, more string) {
		ratio := keeper.Seconds() / baseline.Seconds()
		b.report(name, seconds(keeper), seconds(baseline), fmt.Sprintf("%.2f× as long%s", ratio, more), fmt.Sprintf("≤ %g×", limit), ratio <= limit)
	}

	log := h.largest().Log
	whole, turn := must(os.ReadFile(log)), lastTurnOf(log)
	// The log is a hard link to the generated one.
	check(fsx.Direct.WriteFile(log, whole[:turn]))
	first := b.race(b.rounds, byKeeper.after(without(own, h.layout().Keeper("backups.json"))), byRestic.after(func() {
		without(repository)()
		b.run(restic("init").prints("created", 1))
	}), byCopy.after(without(plain)))
	share("First `backup create`, beside restic", 0.75, first[0], first[1], fmt.Sprintf("; a plain copy %.2f×", first[2].Seconds()/first[1].Seconds()))
	same := b.race(quickRounds*b.rounds, byKeeper, byRestic)
	share("`backup create`, nothing changed", 0.25, same[0], same[1], "")

	before, more := fsx.Measure(own).Bytes, int64(len(whole))-turn
	check(fsx.Direct.WriteFile(log, whole))
	b.run(byKeeper)
	added := fsx.Measure(own).Bytes - before
	b.report("What one more turn adds", humanize.IBytes(uint64(added)), humanize.IBytes(uint64(more)), "+ "+humanize.IBytes(uint64(max(added-more, 0))),
		"≤ + 1 MiB", added >= more && added <= more+1<<20)
	b.run(b.keeper(h, "backup", "verify", "--json", "--from", own).prints(`"problems":[]`, 1))

	most := 0
	for kibibytes := range strings.FieldsSeq(string(must(os.ReadFile(peak)))) {
		most = max(most, must(strconv.Atoi(kibibytes))<<10)
	}
	b.report("Peak memory of those backups", humanize.IBytes(uint64(most)), "", "", "< 100 MiB", most < backupMemoryLimit)
}

// lastTurnOf gives where the frame begins that starts a log's last turn.
func lastTurnOf(log string) int64 {
	scanTo := func(turn int) (turns int, end sessionlog.End) {
		end, _ = sessionlog.Scan(context.Background(), log, sessionlog.Cursor{}, func(line []byte) error {
			if event.Type(line) != "turn/start" {
				return nil
			}
			if turns++; turns == turn {
				return io.EOF
			}
			return nil
		})
		return turns, end
	}
	turns, _ := scanTo(0)
	_, end := scanTo(turns)
	return end.Cursor.Offset
}
