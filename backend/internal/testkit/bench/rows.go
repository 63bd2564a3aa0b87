//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/heavy"
)

const (
	soundHome   = `"findings":[]`
	memoryLimit = 200 << 20
)

func (b *bench) floor(h *home) job {
	return job{args: []string{b.program("floor"), h.Path}}.prints(fmt.Sprint(h.Conversations, " headers"), 1)
}

// decompression turns off zstd's reading thread, which makes it several times slower on small frames.
func decompression(h *home) job {
	const script = `find "$0" -name '*.zstd' -print0 | xargs -0 -n 25 -P "$1" zstd --test --quiet --no-asyncio && echo whole`
	return job{args: []string{"sh", "-c", script, h.layout().Sessions(), strconv.Itoa(runtime.NumCPU())}}.prints("whole", 1)
}

func (b *bench) listing(h *home) job {
	return b.keeper(h, "list", "--all").prints("\n", h.Conversations+1)
}

func (b *bench) checking(h *home, flags ...string) job {
	return b.keeper(h, append([]string{"check", "--json"}, flags...)...).prints(soundHome, 1)
}

func (b *bench) searching(h *home, word string) job {
	return b.keeper(h, "search", "--json", "--limit", "500", word).prints(`"snippet"`, h.rareHits())
}

func (b *bench) indexing(h *home) job { return b.searching(h, heavy.RareWord).after(h.dropIndex) }

func (b *bench) counting(h *home) job {
	return b.keeper(h, "usage", "--json", "--by", "model").prints(`"key":"deepseek-`, 2)
}

// indexed gives a home whose index is up to date.
func (b *bench) indexed(spec heavy.Spec) *home {
	h := b.home(spec)
	b.run(b.searching(h, heavy.RareWord))
	return h
}

func (b *bench) list() {
	h, single := b.home(usual), b.home(singleCache)
	times := b.race(quickRounds*b.rounds, b.floor(h), b.listing(h), b.checking(h), b.floor(single), b.listing(single))
	b.atMost(2, "`list --all`", times[1], times[0])
	b.atMost(3, "`check`", times[2], times[0])
	b.atMost(2, "`list --all`, single-file cache", times[4], times[3])
}

func (b *bench) read() {
	h := b.home(usual)
	times := b.race(b.rounds, decompression(h), b.indexing(h), b.checking(h, "--deep"))
	b.atMost(3, "First index", times[1], times[0])
	b.atMost(3, "`check --deep`", times[2], times[0])
}

func (b *bench) search() {
	h := b.indexed(usual)
	grep := func(word string, times int) job {
		return job{args: []string{"rg", "-z", "-l", "--no-ignore", word, h.layout().Sessions()}}.prints("\n", times)
	}
	// ripgrep takes as long for either rare word: it has to read nearly every log to its end.
	times := b.race(b.rounds, grep(heavy.RareWord, h.rareHits()), b.searching(h, heavy.RareWord), b.searching(h, heavy.RareChinese),
		grep(heavy.CommonWord, 0), b.keeper(h, "search", "--json", heavy.CommonWord).prints(`"snippet"`, 0))
	b.fasterBy(25, "`search`, a rare word", times[1], times[0])
	b.fasterBy(25, "`search`, two Chinese characters", times[2], times[0])
	b.fasterBy(25, "`search`, a word in most conversations", times[4], times[3])
}

func (b *bench) usage() {
	h := b.indexed(usual)
	times := b.race(b.rounds, decompression(h), b.counting(h))
	b.fasterBy(20, "`usage`", times[1], times[0])
}

func (b *bench) tenfold() {
	small, large := b.home(few), b.home(many)
	compare := func(name string, rounds int, on func(*home) job) {
		times := b.race(rounds, on(small), on(large))
		b.atMost(12, name+", ten times the conversations", times[1], times[0])
	}
	compare("`list --all`", quickRounds*b.rounds, b.listing)
	compare("`check`", quickRounds*b.rounds, func(h *home) job { return b.checking(h) })
	compare("`check --deep`", b.rounds, func(h *home) job { return b.checking(h, "--deep") })
	compare("First index", b.rounds, b.indexing)
	compare("`search`", quickRounds*b.rounds, func(h *home) job { return b.searching(h, heavy.RareWord) })
	compare("`usage`", quickRounds*b.rounds, b.counting)
}

func (b *bench) batch() {
	h := b.home(usual)
	defer h.reset()
	for _, action := range []string{"archive", "delete"} {
		changing := func(count int) job {
			return b.keeper(h, append([]string{action, "--json", "--yes"}, h.Plain[:count]...)...).prints(`"status":"done"`, count)
		}
		small, large := changing(50/b.shrink), changing(500/b.shrink)
		times := b.race(b.rounds, small.after(h.reset), large.after(h.reset))
		b.atMost(10, "`"+action+"` 500 against 50", times[1], times[0])
		h.reset()
		writes := countRegistryWrites(h.layout(), func() { b.run(large) })
		b.report("`"+action+"` 500: registry writes", strconv.Itoa(writes), "", "", "1", writes == 1)
	}
}

func (b *bench) indexSize() {
	h := b.indexed(usual)
	bytes := fsx.Measure(h.layout().Keeper("index")).Bytes
	share := 100 * float64(bytes) / float64(h.Compressed)
	b.report("Index size", humanize.Bytes(uint64(bytes)), humanize.Bytes(uint64(h.Compressed)), fmt.Sprintf("%.1f%%", share), "< 10%", bytes > 0 && share < 10)
}

func (b *bench) memory() {
	for _, spec := range []heavy.Spec{hugeLog, manyFrames} {
		h := b.home(spec)
		// With no record, even a list reads the whole log.
		check(os.RemoveAll(h.layout().CacheFolder()))
		b.peak(fmt.Sprintf("a log of %s and %s frames", humanize.Bytes(uint64(h.Compressed)), humanize.Comma(h.Frames)), h)
	}
	for _, speaker := range []string{"prompt", "reply"} {
		h := b.home(oneShort)
		h.addLongMessage(speaker, 50_000_000/b.shrink)
		b.peak("a "+speaker+" of "+humanize.Bytes(uint64(50_000_000/b.shrink)), h)
	}
	h := b.home(hugeCache)
	b.peak("a single-file cache of "+humanize.Bytes(uint64(fsx.StampOf(h.layout().CacheFile()).Size)), h)
}

// peak reports the hungriest of the commands that read a whole log or the whole cache.
func (b *bench) peak(what string, h *home) {
	id := h.largest().ID
	var most int
	var each []string
	for _, j := range []job{
		b.listing(h), b.checking(h, "--deep"), b.indexing(h),
		b.keeper(h, "search", "--json", "--tools", heavy.RareWord).prints(`"snippet"`, h.rareHits()),
		b.keeper(h, "show", id).prints("Reply:", 0),
		b.keeper(h, "show", "--json", id).prints(`"reply":"`, 0),
		b.keeper(h, "show", "--markdown", id).prints("## Turn", 0),
		b.keeper(h, "delete", "--json", "--yes", id).prints(`"status":"done"`, 1),
	} {
		name, record := j.args[3], filepath.Join(b.scratch, "peak")
		for _, flag := range []string{"--tools", "--markdown", "--json"} {
			if slices.Contains(j.args, flag) && (flag != "--json" || name == "show") {
				name += " " + flag
			}
		}
		// A child's own count would start at this program's size. That of GNU time's child starts at almost nothing.
		j.args = append([]string{"time", "--format=%M", "--output=" + record}, j.args...)
		b.run(j)
		kibibytes := must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(record))))))
		most, each = max(most, kibibytes<<10), append(each, fmt.Sprintf("`%s` %d", name, kibibytes>>10))
	}
	check(os.RemoveAll(h.Path))
	syscall.Sync()
	b.report("Peak memory, "+what, strings.Join(each, ", "), "", fmt.Sprint(most>>20, " MiB"), "< 200 MiB", most < memoryLimit)
}
