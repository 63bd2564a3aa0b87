package keeper_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
)

// project is a workspace in which the conversations a and b have each had one turn that changed nothing.
type project struct {
	*fixture
	root string
}

func openProject(t *testing.T, files ...string) project {
	f := openSpec(t, sample.Spec{Workspaces: []string{"project", "other"}, Conversations: []talk{{ID: "a"}, {ID: "b"}}})
	p := project{f, fsx.Resolve(*f.row("a").Cwd)}
	for _, name := range files {
		p.put(name, "1\n2\n3\n"+name+"\n")
	}
	return p
}

func (p project) at(name string) string { return filepath.Join(p.root, name) }

func (p project) must(err error) {
	p.t.Helper()
	require.NoError(p.t, err)
}

func (p project) put(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.at(name)), 0o755))
	p.must(os.WriteFile(p.at(name), []byte(text), 0o644))
}

func (p project) swap(name, from, to string) {
	p.put(name, strings.Replace(p.read(p.at(name)), from, to, 1))
}

// tree describes every file, link and folder, with its mode.
func (p project) tree() map[string]string {
	tree := map[string]string{}
	p.must(filepath.Walk(p.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == p.root {
			return err
		}
		name, data := filepath.ToSlash(path[len(p.root)+1:]), ""
		if info.Mode().IsRegular() {
			data = p.read(path)
		} else if !info.IsDir() {
			data, err = os.Readlink(path)
		}
		tree[name] = info.Mode().String() + " " + data
		return err
	}))
	return tree
}

// nextMillisecond keeps apart what in DSH is never in the same one.
func nextMillisecond() int64 {
	for now := time.Now().UnixMilli(); time.Now().UnixMilli() == now; {
		time.Sleep(200 * time.Microsecond)
	}
	return time.Now().UnixMilli()
}

// span does as the bridge does around work.
func (f *fixture) span(id string, span checkpoint.Span, work func()) {
	span.Version, span.ID, span.From = 1, "s", nextMillisecond()
	take := func() (sum checkpoint.Sum) {
		taken := f.Checkpoints.TakeForBridge(f.t.Context(), span.Cwd)
		if span.Missing = taken.Missing; taken.Missing == nil {
			span.Store, sum = taken.Store, taken.Checkpoint
		}
		return sum
	}
	span.Before = take()
	work()
	span.After, span.Until = take(), nextMillisecond()
	line, err := json.Marshal(span)
	require.NoError(f.t, err)
	f.write(filepath.Join(checkpoint.SpansDir(f.home), id, rand.Text()+".jsonl"), string(line)+"\n")
}

// commands gives a conversation a turn with a recorded command for each piece of work.
func (f *fixture) commands(id string, turn int, works ...func()) {
	f.turn(id, turn, func(l *liveTurn) {
		for _, work := range works {
			l.recorded(id, work)
		}
	})
}

func (l *liveTurn) recorded(id string, work func()) {
	span := checkpoint.Span{Call: fmt.Sprint("call-", l.seq), Tool: "bash", Turn: l.number, Cwd: l.cwd}
	l.run("./script", func() { l.span(id, span, work) })
}

func filesBackTo(id string, turn int) asked {
	request := rewindTo(id, turn)
	request.Rewind.FilesOnly = true
	return request
}

// dialog gives all that the dialog says of each file, and the codes of its remarks.
func (f *fixture) dialog(request asked) (files map[string]string, remarks []string) {
	f.t.Helper()
	preview, err := f.PreviewRewind(f.t.Context(), request)
	require.NoError(f.t, err)
	require.Nil(f.t, preview.Refusal)
	files = map[string]string{}
	for _, file := range preview.Files {
		files[file.Name] = describeFile(file)
	}
	for _, remark := range preview.Remarks {
		remarks = append(remarks, strings.TrimSpace(remark.Code+" "+remark.Values["paths"]))
	}
	return files, remarks
}

func describeFile(file rewind.File) string {
	words := append([]string{file.Source, file.Certainty}, file.Flags...)
	if file.Ticked {
		words = append(words, "ticked")
	}
	return strings.Join(words, " ")
}
