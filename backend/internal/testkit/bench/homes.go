//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/testkit/heavy"
)

var (
	usual = heavy.Spec{Conversations: 2000, MeanBytes: heavy.UsualBytes}
	// few and many differ only in number. Logs of the usual size would take 13 GB.
	few  = heavy.Spec{Conversations: 2000, MeanBytes: heavy.UsualBytes / 10}
	many = heavy.Spec{Conversations: 20_000, MeanBytes: heavy.UsualBytes / 10}

	singleCache = heavy.Spec{Conversations: 2000, MeanBytes: 1, SingleCache: true}
	hugeCache   = heavy.Spec{Conversations: 2000, MeanBytes: 1, SingleCache: true, RecordBytes: 240_000}
	hugeLog     = heavy.Spec{Conversations: 1, MeanBytes: 510_000_000}
	oneShort    = heavy.Spec{Conversations: 1, MeanBytes: 100}
	manyFrames  = heavy.Spec{Conversations: 1, MeanBytes: 280_000_000}
)

// home is a copy of a generated home, which commands may change.
type home struct {
	heavy.Home
	heavy.Spec
	original string
}

func (b *bench) home(spec heavy.Spec) *home {
	if spec.Conversations == 1 {
		spec.MeanBytes /= int64(b.shrink)
	} else {
		spec.Conversations /= b.shrink
	}
	dir := filepath.Join(b.homes, fmt.Sprintf("%d-%d-%d", spec.Conversations, spec.MeanBytes, spec.RecordBytes))
	var kept struct {
		Generator string
		Home      *heavy.Home
	}
	manifest := filepath.Join(dir, "generated.json")
	if _, err := fsx.ReadJSON(manifest, &kept); err != nil || kept.Home == nil || kept.Generator != b.generator {
		log.Printf("Generating %+v", spec)
		check(os.RemoveAll(dir))
		kept.Generator, kept.Home = b.generator, must(heavy.Write(dir, spec))
		syscall.Sync()
		check(fsx.Direct.WriteJSON(manifest, kept))
	}
	h := &home{Home: *kept.Home, Spec: spec, original: kept.Home.Path}
	log.Printf("A home of %d: %+v", spec.Conversations, h.Tally)
	if h.Path = filepath.Join(b.scratch, filepath.Base(dir)); !fsx.Exists(h.Path) {
		h.reset()
	}
	return h
}

// reset makes the copy anew, of hard links. That is safe because Keeper replaces files, and nothing here appends to a log.
func (h *home) reset() {
	check(os.RemoveAll(h.Path))
	check(filepath.WalkDir(h.original, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		copied := filepath.Join(h.Path, must(filepath.Rel(h.original, path)))
		if entry.IsDir() {
			return os.Mkdir(copied, 0o700)
		}
		return os.Link(path, copied)
	}))
	// Otherwise the next command's first sync would pay for the copy.
	syscall.Sync()
}

// addLongMessage lengthens the one conversation's prompt or reply, in each of the lines in which DSH writes it.
func (h *home) addLongMessage(speaker string, bytes int) {
	const sentence = "Some *Words*, a \"quotation\" and 一句话.\n"
	paths := map[string][]string{
		"prompt": {"data.inserted.0.content.0.text", "data.content.0.text"},
		"reply":  {"data.chunk.block.text", "data.message.content.0.text"},
	}[speaker]
	log := h.largest().Log
	var frames []byte
	must(sessionlog.Scan(context.Background(), log, sessionlog.Cursor{}, func(line []byte) error {
		for _, path := range paths {
			if text := gjson.GetBytes(line, path); text.Exists() {
				line = must(sjson.SetBytes(line, path, strings.Repeat(sentence, bytes/len(sentence))+text.Str))
			}
		}
		frames = sessionlog.AppendFrame(frames, append(slices.Clone(line), '\n'))
		return nil
	}))
	// The log is a hard link to the generated one.
	check(os.Remove(log))
	check(os.WriteFile(log, frames, 0o600))
}

func (h *home) layout() layout.Home { return layout.Home{Dir: h.Path} }

func (h *home) conversations() []*catalog.Conversation {
	return must(catalog.New(h.layout(), host.NewDetector(h.Path)).View(context.Background())).Conversations
}

// largest gives the longest conversation that may be deleted.
func (h *home) largest() *catalog.Conversation {
	free := slices.DeleteFunc(h.conversations(), func(c *catalog.Conversation) bool { return c.IsSubagent() || c.IsProtected() })
	return slices.MaxFunc(free, func(a, b *catalog.Conversation) int { return cmp.Compare(a.Stamp.Size, b.Stamp.Size) })
}

func (h *home) dropIndex() { check(os.RemoveAll(h.layout().Keeper("index"))) }

// rareHits is how many conversations say a rare word.
func (h *home) rareHits() int { return (h.Conversations + heavy.RareEvery - 1) / heavy.RareEvery }
