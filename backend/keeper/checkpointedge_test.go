package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
)

const notTicked = "checkpoint exact removes"

func (p project) move(from, to string) { p.must(os.Rename(p.at(from), p.at(to))) }

func TestWhatMayBeTheOnlyCopyOfAUsersFileDoesNotStartTicked(t *testing.T) {
	t.Parallel()
	p := openProject(t, "data/results", "photos/one", "../download", "../twice", "renamed", "replaced", "appended", "__pycache__/x")
	born := fsx.CreationTime(p.at("__pycache__/x"))
	if born.IsZero() {
		t.Skip("the file system does not say when a file was made")
	}
	p.put(".gitignore", "data\nphotos\n*.db\n__pycache__\n")
	p.put("app.db", strings.Repeat("x", 1<<20+1))
	require.Eventually(t, func() bool { return time.Since(born) > 50*time.Millisecond }, time.Minute, time.Millisecond)
	p.commands("a", 2,
		func() {
			p.move("data/results", "results")
			p.move("../download", "download")
			p.move("../twice", "once")
		},
		func() {
			p.move("once", "twice")
			p.put("../scratch", "its own")
			p.must(os.RemoveAll(p.at("__pycache__")))
			p.put("new", "new")
		},
		func() { p.must(os.Remove(p.at("app.db"))); p.put("app.gz", "packed") },
		func() {
			p.must(os.RemoveAll(p.at("photos")))
			p.put("photos.zip", "zipped")
			p.move("renamed", "new name")
		},
		func() {
			p.move("../scratch", "scratch")
			p.move("replaced", "moved away")
			p.move("appended", "longer")
			p.swap("longer", "3", "3\n4")
		})
	p.put("replaced", "the user's new one")
	files, _ := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{
		"results": notTicked, "download": notTicked, "twice": notTicked, "app.db": "checkpoint impossible", "app.gz": notTicked, "photos.zip": notTicked,
		"replaced": "checkpoint exact changed", "moved away": notTicked,
		"new": removed, "scratch": removed, "renamed": restored, "new name": removed, "appended": restored, "longer": removed,
	}, files)
	p.do(withFiles(remove("a")))
	for _, name := range []string{"results", "download", "twice", "app.gz", "photos.zip"} {
		assert.FileExists(t, p.at(name))
	}
	assert.NoFileExists(t, p.at("new"))
}

func TestARewindSaysWhichRepositoriesWereRemovedOrMadeAndThatAJobStillRuns(t *testing.T) {
	t.Parallel()
	p := openProject(t, "old/.git/HEAD", "old/file", "module/.git", "module/file")
	p.commands("a", 2, func() { p.must(os.RemoveAll(p.at("old"))) }, func() { p.put("clone/.git/HEAD", ""); p.put("clone/file", "") })
	p.write(filepath.Join(checkpoint.SpansDir(p.home), "a", "job.jsonl"), `{"version":1,"id":"j","background":true,"cwd":"","from":`+
		strings.Repeat("9", 13)+"}\n")
	files, remarks := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{"old/file": restored, "clone/file": removed}, files)
	assert.Equal(t, []string{
		"checkpoint-running", "checkpoint-git-removed " + p.at("old"), "checkpoint-git-made " + p.at("clone"), "checkpoint-outside",
	}, remarks)
}

func TestAPathBelowAFileThatComesBackDoesNotStartTicked(t *testing.T) {
	t.Parallel()
	p := openProject(t, "x")
	p.commands("a", 2, func() { p.must(os.Remove(p.at("x"))); p.must(os.Mkdir(p.at("x"), 0o755)) })
	p.put("x/y", "the user's")
	p.commands("a", 3, func() { p.must(os.RemoveAll(p.at("x"))) })
	files, _ := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{"x": restored, "x/y": "checkpoint exact"}, files)
	p.do(filesBackTo("a", 2))
	assert.Equal(t, "1\n2\n3\nx\n", p.read(p.at("x")))
}

func TestAFileToolAnswersOnlyForThePathThatItNamed(t *testing.T) {
	t.Parallel()
	p := openProject(t, "index.js", "lib/index.js")
	p.turn("a", 2, func(l *liveTurn) {
		p.span("a", checkpoint.Span{Call: "c", Tool: "edit", Cwd: l.cwd, Only: []string{p.at("lib/index.js")}}, func() {
			p.swap("lib/index.js", "1", "the tool")
			p.swap("index.js", "1", "the user")
		})
	})
	files, _ := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{"lib/index.js": restored}, files)
}

func TestAMergeKeepsEveryOtherByteAndLeavesBinaryFilesAlone(t *testing.T) {
	t.Parallel()
	p := openProject(t)
	texts := map[string]string{"crlf": "\xef\xbb\xbf1\r\n2\r\n3", "gbk": "1\xd6\xd0\n2\xce\xc4\n3\xff\n", "mixed": "1\n2\r\n3\r", "binary": "1\n\x00\n3\n"}
	all := func(from, to string) {
		for name := range texts {
			p.swap(name, from, to)
		}
	}
	for name, text := range texts {
		p.put(name, text)
	}
	p.commands("a", 2, func() { all("1", "one") })
	all("3", "three")
	p.do(rewindTo("a", 2))
	texts["binary"] = "one\n\x00\n3\n"
	for name, text := range texts {
		assert.Equal(t, strings.Replace(text, "3", "three", 1), p.read(p.at(name)))
	}
}

func TestAnEarlierRollbackOfALaterTurnDoesNotHideAnEarlierTurnsChange(t *testing.T) {
	t.Parallel()
	p := openProject(t)
	p.put("image", "\x001")
	p.commands("a", 2, func() { p.put("image", "\x002") })
	p.commands("a", 3, func() { p.put("image", "\x003") })
	p.do(rewindTo("a", 3))
	p.put("image", "\x00retouched")
	files, _ := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{"image": "checkpoint exact changed"}, files)
}

func TestARewindWritesNothingThroughALinkOrUnderANameThatItCannotRecord(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs links, and names that are not UTF-8")
	}
	t.Parallel()
	p := openProject(t, "\xd6\xd0.txt", "folder/edited", "folder/gone", "../beside/edited", "plain")
	p.commands("a", 2, func() {
		p.swap("\xd6\xd0.txt", "1", "one")
		p.must(os.Symlink("\xd6\xd0.txt", p.at("link")))
		p.swap("folder/edited", "1", "one")
		p.must(os.Remove(p.at("folder/gone")))
		p.swap("plain", "1", "one")
	})
	p.must(os.RemoveAll(p.at("folder")))
	p.must(os.Symlink("../beside", p.at("folder")))
	before, beside := p.tree(), project{p.fixture, p.at("../beside")}
	outside, request := beside.tree(), rewindTo("a", 2)
	request.Tick = []string{p.at("folder/edited"), p.at("folder/gone")}
	plan := p.do(request)
	assert.Equal(t, outside, beside.tree())
	p.do(undoing(plan.Undo))
	assert.Equal(t, before, p.tree())
}

func TestWhatChangesWhileACommandOnlyLooksIsNotTakenBack(t *testing.T) {
	t.Parallel()
	p := openProject(t, "mine", "by the script")
	p.turn("a", 2, func(l *liveTurn) {
		span := checkpoint.Span{Call: fmt.Sprint("call-", l.seq), Tool: "bash", Cwd: l.cwd}
		l.run("mkdir made; sleep 60; git status", func() {
			p.span("a", span, func() {
				p.must(os.Mkdir(p.at("made"), 0o755))
				p.swap("mine", "1", "the user")
				l.recorded("a", func() { p.swap("by the script", "1", "one") })
			})
		})
	})
	files, _ := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{"made": removed, "mine": "checkpoint exact cannot-tell", "by the script": restored}, files)
}

func TestARecycledConversationComesBackWithItsCheckpoints(t *testing.T) {
	t.Parallel()
	p := openProject(t, "gone")
	trash := p.trash()
	p.commands("a", 2, func() { p.must(os.Remove(p.at("gone"))) })
	p.do(asked{Action: "delete", IDs: []string{"a"}})
	recycled, err := os.ReadDir(trash)
	p.must(err)
	p.do(asked{Action: "delete", IDs: []string{"b"}, To: "permanent"})
	p.must(os.Rename(filepath.Join(trash, recycled[0].Name()), p.home.Keeper("bin", recycled[0].Name())))
	p.do(restore("a"))
	files, _ := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{"gone": restored}, files)

	p.do(asked{Action: "delete", IDs: []string{"a"}, To: "permanent"})
	assert.Zero(t, fsx.Measure(checkpoint.Dir(p.home)).Bytes)
}
