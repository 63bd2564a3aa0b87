//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/testkit/heavy"
)

// trigram sets the design that Keeper passed over, SQLite's trigram index, beside its scan of the same text.
func (b *bench) trigram() {
	h := b.indexed(usual)
	texts, database := filepath.Join(b.scratch, "texts"), filepath.Join(b.scratch, "texts.db")
	h.writeTexts(texts)
	sqlite := func(commands ...string) job { return job{args: append([]string{"sqlite3", database}, commands...)} }
	finding := func(condition string) job { return sqlite("SELECT DISTINCT 'log', log FROM said WHERE " + condition) }
	building := sqlite("CREATE VIRTUAL TABLE said USING fts5(log UNINDEXED, text, tokenize = 'trigram')",
		".import --ascii "+texts+" said", "SELECT 'built'").prints("built", 1).after(func() { check(os.RemoveAll(database)) })

	times := b.race(b.rounds, b.indexing(h), building)
	b.beside("First index, against adding a trigram index", times[0], times[1])
	times = b.race(quickRounds*b.rounds,
		b.searching(h, heavy.RareWord), finding(`said MATCH '"`+heavy.RareWord+`"'`).prints("log|", h.rareHits()),
		// No trigram holds two characters, so SQLite scans as well.
		b.searching(h, heavy.RareChinese), finding("instr(text, '"+heavy.RareChinese+"')").prints("log|", h.rareHits()))
	b.beside("`search`, a rare word, against a trigram query", times[0], times[1])
	b.beside("`search`, two Chinese characters, against SQLite's scan", times[2], times[3])
	size := fsx.StampOf(database).Size
	b.add("Index size, against the trigram index's", humanize.Bytes(uint64(h.indexBytes())), humanize.Bytes(uint64(size)),
		fmt.Sprintf("%.1f%% against %.1f%% of the logs", h.percentOfLogs(h.indexBytes()), h.percentOfLogs(size)), "", "")
}

func (b *bench) beside(name string, keeper, other time.Duration) {
	b.add(name, seconds(keeper), seconds(other), fmt.Sprintf("%.1f× as long", keeper.Seconds()/other.Seconds()), "", "")
}

// writeTexts writes each indexed passage after its log's number, with the separators of sqlite3's ASCII mode.
func (h *home) writeTexts(path string) {
	_, logs := catalog.IndexedLogs(h.conversations())
	file := must(os.Create(path))
	out := bufio.NewWriter(file)
	var writing sync.Mutex
	_, _, err := index.New(h.layout()).Read(context.Background(), logs, index.Reading{}, func(log int, block *index.Block) bool {
		writing.Lock()
		defer writing.Unlock()
		for passage := range block.Passages() {
			fmt.Fprintf(out, "%d\x1f%s\x1e", log, passage.Folded)
		}
		return true
	})
	check(err)
	check(out.Flush())
	check(file.Close())
}
