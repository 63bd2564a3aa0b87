// Floor does the least that listing a home takes: on all cores it stats each file, decodes each log's header and reads
// each cache record's bytes. It shares no code with Keeper, and prints how many headers it decoded.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
)

// A frame as DSH writes it has this much before its first block, and a checksum after its last.
const frameHeader, blockHeader, checksum = 6, 3, 4

func main() {
	home := os.Args[1]
	var folders []string
	for _, project := range inside(filepath.Join(home, "sessions")) {
		folders = append(folders, inside(project)...)
	}
	records := []string{filepath.Join(home, "storages", "session_projcache.json")}
	if _, err := os.Stat(records[0]); err != nil {
		records = inside(filepath.Join(home, "storages", "session_projcache", "sessions"))
	}
	decoder := must(zstd.NewReader(nil))
	var next, headers atomic.Int64
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < len(records)+len(folders); i = int(next.Add(1) - 1) {
				if i < len(records) {
					must(os.ReadFile(records[i]))
					continue
				}
				for _, path := range inside(folders[i-len(records)]) {
					if must(os.Lstat(path)).Size() > 0 && headerID(decoder, path) != "" {
						headers.Add(1)
					}
				}
			}
		})
	}
	workers.Wait()
	fmt.Println(headers.Load(), "headers")
}

func headerID(decoder *zstd.Decoder, path string) string {
	file := must(os.Open(path))
	defer file.Close()
	start := make([]byte, 1024)
	must(io.ReadAtLeast(file, start, frameHeader+blockHeader))
	blockSize := (int(start[frameHeader]) | int(start[frameHeader+1])<<8) >> 3
	line := must(decoder.DecodeAll(start[:frameHeader+blockHeader+blockSize+checksum], nil))
	var header struct{ ID string }
	return must(&header, json.Unmarshal(line, &header)).ID
}

func inside(dir string) []string {
	folder := must(os.Open(dir))
	defer folder.Close()
	names := must(folder.Readdirnames(0))
	for i, name := range names {
		names[i] = dir + string(filepath.Separator) + name
	}
	return names
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
