package change

import (
	"path/filepath"
	"strconv"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
)

const stagePrefix = ".stage-"

// stage is a hidden folder in the bin that holds what an item brings, and what it replaces, until it is finished.
type stage string

func (e *Engine) stageOf(item *Item) stage {
	return stage(filepath.Join(bin.Folder(e.home), stagePrefix+filepath.Base(item.stageName)))
}

func (s stage) path(kind string, i int) string { return filepath.Join(string(s), kind+strconv.Itoa(i)) }

func (s stage) oldFile(i int) string   { return s.path("old", i) }
func (s stage) newFile(i int) string   { return s.path("new", i) }
func (s stage) replaced(i int) string  { return s.path("out", i) }
func (s stage) arriving(i int) string  { return s.path("in", i) }
func (s stage) extracted(i int) string { return s.path("raw", i) }

// begun is there once an item that moves no folder has passed the point from which recovery goes forward.
func (s stage) begun() string { return filepath.Join(string(s), "begun") }

func nameStages(items []*Item) {
	for _, item := range items {
		if len(item.fileChanges())+len(item.arrivals()) > 0 || item.marker() != nil {
			item.stageName = shortID()
			item.fileChanges().sort()
		}
	}
}

// markBegun tells recovery that an item has begun, where no moved folder shows that.
func (r *run) markBegun(item *Item) error {
	if item.stageName == "" || r.resumed || len(item.parts()) > 0 || item.replacesFolders() {
		return nil
	}
	return r.home.Writer.WriteFile(r.stageOf(item).begun(), nil)
}

func (i *Item) replacesFolders() bool { return len(i.arrivals()) > 0 && i.arrivals()[0].From != "" }

// hasBegun judges a journaled item with a stage and no parts. A stage that cannot be read may hold an only copy.
func (e *Engine) hasBegun(item *Item) bool {
	at := e.stageOf(item)
	return !fsx.IsAbsent(at.begun()) || !fsx.IsAbsent(at.replaced(0))
}

// dropStage is for an item that is wholly done or wholly undone, whose stage therefore holds only copies.
func (e *Engine) dropStage(item *Item) error {
	if dir := string(e.stageOf(item)); item.stageName != "" && fsx.Exists(dir) {
		return bin.Destroy(e.home.Writer, dir)
	}
	return nil
}
