//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/heavy"
)

// crowded has over 2,000 conversations that can be archived.
var crowded = heavy.Spec{Conversations: 3100, MeanBytes: 2, SingleCache: true}

// bridged changes a home on which real DSH runs.
func (b *bench) bridged() { inHarness(b.withDSH) }

// inHarness gives the harness that starts DSH the benchmark that it needs around it.
func inHarness(measure func(*testing.B)) {
	testing.Init()
	var failure any = errors.New("DSH did not start or refused a call. It needs the variables that `go run ./build/task tools` prints")
	testing.Benchmark(func(t *testing.B) {
		defer func() { failure = cmp.Or(recover(), failure) }()
		for t.Loop() {
			measure(t)
			failure = nil
		}
	})
	if failure != nil {
		panic(failure)
	}
}

// live is a home with DSH running and connected.
type live struct {
	*bench
	*home
	dsh    *dshtest.DSH
	client *bridge.Client
}

func (b *bench) withDSH(t *testing.B) {
	h := b.home(crowded)
	// DSH may append to a log, so hard links will not do.
	check(os.RemoveAll(h.Path))
	check(os.CopyFS(h.Path, os.DirFS(h.original)))
	syscall.Sync()
	b.run(b.keeper(h, "bridge", "install", "--json", "--yes").prints("{", 0))
	l := live{bench: b, home: h, dsh: dshtest.Start(t, h.Path)}
	l.dsh.Await("the bridge", func() bool { return len(bridge.Find(t.Context(), h.layout())) == 1 })
	l.client = bridge.Find(t.Context(), h.layout())[0]
	l.archives(h.Plain[:2000/b.shrink])

	alone := slices.DeleteFunc(h.conversations(), func(c *catalog.Conversation) bool {
		return c.Workspace == nil || c.Archived || c.IsProtected() || len(c.Family()) > 1
	})
	l.transfers(t.Context(), alone[:max(50/b.shrink, 10)])
}

func (l live) change(ids []string, args ...string) time.Duration {
	took, _ := l.run(l.keeper(l.home, slices.Concat(args, []string{"--json", "--yes"}, ids)...).prints(`"status":"done"`, len(ids)))
	return took
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func (l live) compare(job string, count int, keeper, own time.Duration) {
	l.atMost(1.5, fmt.Sprintf("`%s` %d, through the bridge", job, count), keeper, own)
}

func (l live) archives(ids []string) {
	archiving := timed(func() {
		for _, id := range ids {
			l.dsh.Call("workspace.archiveSession", map[string]string{"sessionId": id}, nil)
		}
	})
	// DSH 0.1 has no call of its own for this. That of 0.2 is the same one write.
	l.compare("unarchive", len(ids), l.change(ids, "unarchive"), archiving)
	l.compare("archive", len(ids), l.change(ids, "archive"), archiving)
	l.change(ids, "unarchive")
}

// transfers have no call in DSH's API. Their baselines are the calls to DSH's services that they cannot do without,
// made through the plugin with no check and no file moved.
func (l live) transfers(ctx context.Context, among []*catalog.Conversation) {
	var ids []string
	for _, c := range among {
		ids = append(ids, c.ID)
	}
	holding := timed(func() { must(l.client.Hold(ctx, ids))() })
	leaving := timed(func() {
		for _, id := range ids {
			check(l.client.Forget(ctx, id))
		}
		check(l.client.DropCache(ctx, ids))
	})
	arriving := timed(func() {
		for _, c := range among {
			check(l.client.Attach(ctx, c.ID, c.Workspace.ID, ""))
		}
		check(l.client.RebuildCache(ctx, ids))
	})
	rereading := timed(func() { check(l.client.RereadHeaders(ctx, ids)) })

	zip, elsewhere := filepath.Join(l.scratch, "export.zip"), must(os.MkdirTemp(l.scratch, "elsewhere"))
	l.dsh.CreateWorkspace(elsewhere)
	l.run(l.keeper(l.home, append([]string{"export", "--json", "--replace", "--out", zip}, ids...)...).prints(`"status":"done"`, len(ids)))
	l.compare("delete", len(ids), l.change(ids, "delete", "--to", "bin"), holding+leaving)
	l.compare("bin restore", len(ids), l.change(ids, "bin", "restore"), arriving)
	l.compare("move", len(ids), l.change(ids, "move", "--no-files", "--to", elsewhere), holding+leaving+rereading+arriving)
	l.change(ids, "delete", "--to", "permanent")
	importing, _ := l.run(l.keeper(l.home, "import", "--json", "--yes", zip).prints(`"status":"done"`, len(ids)))
	l.compare("import", len(ids), importing, rereading+arriving)
}
