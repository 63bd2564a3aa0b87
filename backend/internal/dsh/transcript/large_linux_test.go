package transcript

import (
	"bufio"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/logscript"
)

const largeBytes = 160_000_000

// largeLog has turns of ten steps, each with reasoning, a reply, a read of 8 KB and an edit, in a frame of its own.
func largeLog(b *testing.B) string {
	random, vocabulary := rand.New(rand.NewPCG(1, 1)), make([]string, 5000)
	for i := range vocabulary {
		vocabulary[i] = strconv.FormatInt(random.Int64N(1<<(10+i%25)), 36)
	}
	words := func(bytes int) string {
		var text strings.Builder
		for text.Len() < bytes {
			text.WriteString(vocabulary[random.IntN(1+random.IntN(len(vocabulary)))] + string("       \n"[random.IntN(8)]))
		}
		return text.String()
	}
	log := newLog(b, "session.v4.jsonl.zstd")
	for fsx.StampOf(log.Path).Size < largeBytes {
		log.Turn(words(200))
		for range 10 {
			path := "src/" + vocabulary[random.IntN(200)]
			log.Reply(words(1000), words(500)).Call("read", logscript.Object{"file_path": path}, words(8000), false)
			log.Call("edit", logscript.Object{"file_path": path, "old_string": words(200), "new_string": words(300)}, "Done.", false).Flush()
		}
		log.End("completed")
	}
	return log.Path
}

func decompress(b *testing.B, path string) int64 {
	file, err := os.Open(path)
	require.NoError(b, err)
	defer func() { _ = file.Close() }()
	decoder, err := zstd.NewReader(bufio.NewReaderSize(file, 64<<10), zstd.WithDecoderConcurrency(1))
	require.NoError(b, err)
	defer decoder.Close()
	size, err := io.Copy(io.Discard, decoder)
	require.NoError(b, err)
	return size
}

// processorTime leaves out the time that other programs took.
func processorTime(b *testing.B, work func()) time.Duration {
	var before, after syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano())
}

// peakMiB is the kernel's high-water mark of the whole process's resident memory, from the start of work.
func peakMiB(b *testing.B, work func()) float64 {
	debug.FreeOSMemory()
	require.NoError(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	work()
	status, err := os.ReadFile("/proc/self/status")
	require.NoError(b, err)
	kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(b, err)
	return kibibytes / 1024
}

// BenchmarkLargeLog opens a log of 160 MB on disk, pages through all of it, and saves it as Markdown.
func BenchmarkLargeLog(b *testing.B) {
	const pageSize = 40
	path := largeLog(b)
	var plain, opening, paging, saving time.Duration
	var text int64
	var entries int
	var peak float64
	for b.Loop() {
		plain += processorTime(b, func() { text = decompress(b, path) })
		peak = max(peak, peakMiB(b, func() {
			var conversation *Transcript
			opening += processorTime(b, func() {
				conversation = open(b, path)
				entries = conversation.Outline().Entries
			})
			paging += processorTime(b, func() {
				for first := 0; first < entries; first += pageSize {
					_, err := conversation.Page(b.Context(), first, pageSize)
					require.NoError(b, err)
				}
			})
			saving += processorTime(b, func() {
				masker, err := conversation.Masker(b.Context())
				require.NoError(b, err)
				require.NoError(b, conversation.WriteMarkdown(b.Context(), io.Discard, Document{Masker: masker}))
			})
		}))
	}
	pages := float64(entries) / pageSize
	b.ReportMetric(float64(text)/1e6, "MB-text")
	b.ReportMetric(float64(entries), "entries")
	b.ReportMetric(peak, "peak-MiB")
	b.ReportMetric(plain.Seconds()/float64(b.N), "s/decompress")
	b.ReportMetric(float64(opening)/float64(plain), "open/decompress")
	b.ReportMetric(float64(paging)/pages/float64(plain), "page/decompress")
	b.ReportMetric(float64(saving)/float64(plain), "save/decompress")
}
