package keeper_test

import (
	"encoding/base64"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestAnAttachmentIsKeptWhereverItIsNamed(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"}, talk{ID: "binned"}, talk{ID: "recycled"}, talk{ID: "converted"}, talk{ID: "cleaned", Idle: day}, talk{ID: "torn", Idle: 40 * day})
	f.trash()
	var named []string
	next := func(about string) string {
		named = append(named, f.store(about))
		return named[len(named)-1]
	}
	for _, id := range []string{"a", "sub", "binned", "recycled"} {
		f.mention(f.row(id).Log, next(id))
	}
	f.mention(f.row("a").Log, `C:\\Users\\me\\.dsh\\attachments\\v1\\files\\ab\\`+next("a path")+`\\x.pdf`)
	f.mention(f.row("a").Log, `\u001e`+next("behind an escape")+"0")
	for _, id := range []string{"converted", "cleaned"} {
		older, _ := f.convert(id)
		f.write(older, framed(f.linesOf(older)[:1]))
		f.write(older, f.read(older)+framed([]string{`{"type":"plan/mode","seq":0,"time":1,"data":{"active":true,"a":"` + next(id) + `"}}`}))
	}
	torn := framed([]string{`"` + next("torn") + `" and then the end of the file`})
	f.write(f.row("torn").Log, f.read(f.row("torn").Log)+torn[:len(torn)-8])
	header := f.linesOf(f.row("a").Log)[:1]
	// DSH recovers all of a frame that lacks only its checksum.
	var hexText strings.Builder
	for i := range 40 {
		hexText.WriteString(" " + digestOf(strconv.Itoa(i)))
	}
	packed := framed([]string{`"` + next("compressed and torn") + hexText.String() + strings.Repeat(" and so on", 200) + `"`})
	require.NotContains(t, packed, digestOf("compressed and torn"))
	f.write(f.row("a").Log, f.read(f.row("a").Log)+packed[:len(packed)-3])
	f.write(filepath.Join(f.trash(), "--a workspace's folder--", "x", "session.jsonl.zstd"), framed(header, []string{next("recycled by hand")}))
	f.write(filepath.Join(f.trash(), "a cleanup whose first item was skipped", bin.ManifestFile), "{}")
	f.write(filepath.Join(f.trash(), "a cleanup whose first item was skipped", "2", "session.jsonl.zstd.sm-delete-1"), framed(header, []string{next("a leftover")}))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"a":"` + next("wide") + "\"}\r\n")
	for place, text := range map[string]string{
		"storages/schedule-notes.json":                          `{"image":"sha256:` + next("a store") + `"}`,
		"data/plugin/gallery.json":                              wide,
		"data/plugin/large.db":                                  strings.Repeat("\x00", 256<<10+100) + next("between two reads"),
		"session-tools/trash/e/session/session.jsonl.zstd":      framed(header, []string{next("a plugin's bin")}),
		"sessions copy/--p--/x/session.jsonl.zstd":              framed(header, []string{next("the user's copy")}),
		"sessions/--p--/y/session.jsonl.zstd.sm-delete-1":       framed(header, []string{next("a tombstone")}),
		"sessions/--p--/y/session (conflicted copy).jsonl.zstd": framed(header, []string{next("a synced copy")}),
	} {
		f.write(f.home.Join(place), text)
	}
	free := []string{f.store("a file that nothing names", "notes.txt"), f.store("an image")}
	f.AssumeDSH(false)
	f.do(remove("binned"))
	f.do(to("recycle", remove("recycled")))
	f.do(cleanGenerations("cleaned"))
	f.write(f.home.Keeper("bin", ".stage-1", "raw0"), framed(header, []string{next("a stage")}))
	// None of these is a use.
	for _, place := range []string{"llm-deepseek/files-v3.json", "keeper/index/x", "storages/plugin.db-shm", "cache/attachments/x.json"} {
		f.write(f.home.Join(place), `"`+strings.Join(free, " ")+`"`)
	}

	unused, problems := f.unused()
	require.Empty(t, problems)
	assert.Equal(t, free, unused)
	for _, item := range f.preview(cleanAttachments(named...)).Items {
		assert.Equal(t, "attachment-named", item.Why.Code, f.read(f.inStore("objects", item.ID)))
	}
	for _, request := range []asked{cleanAttachments(), clean(), autoRun} {
		f.apply(request)
		unused, _ = f.unused()
		assert.Equal(t, free, unused, "%s takes none unasked", request.Action)
	}

	require.NoError(t, os.RemoveAll(f.trash()))
	unused, _ = f.unused()
	assert.ElementsMatch(t, append(free, digestOf("recycled"), digestOf("recycled by hand"), digestOf("a leftover")), unused)
}

func TestNoAttachmentGoesWhileALogCannotBeSearched(t *testing.T) {
	t.Parallel()
	const moved = "- id: session-persistence-jsonl\n  config:\n    root: /elsewhere\n"
	inLog := func(change func(string) string) func(*fixture) {
		return func(f *fixture) { f.write(f.row("a").Log, change(f.read(f.row("a").Log))) }
	}
	file := func(place, text string) func(*fixture) { return func(f *fixture) { f.write(f.home.Join(place), text) } }
	for name, c := range map[string]struct {
		spoil func(*fixture)
		want  string
	}{
		"a garbled frame":    {inLog(func(log string) string { return log[:len(log)-20] + "garbled" + log[len(log)-13:] }), "attachments-log-garbled"},
		"a bad line":         {inLog(func(log string) string { return log + framed([]string{"{no json"}) }), "attachments-log-garbled"},
		"no log at all":      {inLog(func(string) string { return "some text" }), "log-not-zstd"},
		"a later format":     {func(f *fixture) { f.write(filepath.Join(f.dir("a"), "session.v9.jsonl.zstd"), f.read(f.row("a").Log)) }, "log-too-new"},
		"an older log":       {func(f *fixture) { older, _ := f.convert("a"); f.write(older, "\x00\x01\n") }, "attachments-log-garbled"},
		"a log in the bin":   {file("keeper/bin/x/1/session.jsonl.zstd", strings.Repeat("\x00", 99)), "attachments-in-bin"},
		"a recycled log":     {func(f *fixture) { f.write(filepath.Join(f.trash(), "x", "session.jsonl.zstd"), "\x00\x01\n") }, "attachments-in-trash"},
		"a database":         {file("sessions/.segments/sessions.sqlite", "x"), "store-sqlite"},
		"another root":       {file("cordis.patch.yml", moved), "attachments-logs-elsewhere"},
		"another backend":    {file("profiles/web/cordis.patch.yml", "- insert: [{id: mine, name: '@x/dsh-session-persistence-sqlite'}]\n"), "attachments-logs-elsewhere"},
		"the usual root":     {file("cordis.patch.yml", strings.Replace(moved, "/elsewhere", "!!js dshHomePath('sessions')", 1)), ""},
		"no sessions folder": {func(f *fixture) { require.NoError(t, os.RemoveAll(f.home.Sessions())) }, "file-missing"},
		"a linked folder": {func(f *fixture) {
			if os.Symlink(f.folder("project"), f.home.Join("sessions", "--linked--")) != nil {
				f.t.Skip("cannot make a link")
			}
		}, "attachments-link"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, talk{ID: "a"})
			digest := f.store("an image")
			c.spoil(f)
			f.AssumeDSH(false)
			unused, problems := f.unused()
			if c.want == "" {
				assert.Equal(t, []string{digest}, unused, problems)
				return
			}
			assert.Empty(t, unused)
			assert.Equal(t, []string{c.want}, problems)
			why := f.expect(cleanAttachments(digest), outcomes{digest: "skipped: attachments-unsure"}).Items[0].Why
			assert.Contains(t, why.Error(), filepath.Dir(filepath.Dir(f.home.Dir)))
			assert.FileExists(t, f.inStore("objects", digest))
		})
	}
}

func TestRecycledAttachmentsComeBackWhole(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.AssumeDSH(false)
	image, file, fresh := f.store("an image"), f.store("a file", "one.txt", "二.txt"), f.store("just stored")
	f.age(f.inStore("objects", fresh), time.Minute)
	before, trash := f.dshFiles(), f.trash()
	plan := f.expect(to("recycle", cleanAttachments(image, file, fresh, "../x")), outcomes{
		image: "done", file: "done", fresh: "skipped: attachment-recent", "../x": "skipped: attachment-not-found",
	})
	assert.Equal(t, []any{"one.txt", int64(len("a file")), "recycle"}, []any{*plan.Items[1].Title, plan.Items[1].Bytes, *plan.Items[1].Went})
	assert.Len(t, f.dshFiles(), len(before)-4)
	assert.NoDirExists(t, f.inStore("files", file))

	folders, _ := filepath.Glob(filepath.Join(trash, "DSH attachments *"))
	require.Len(t, folders, 1)
	assert.Equal(t, int64(len("an image")+len("a file")), bin.Open(folders[0]).Usage().Bytes)
	f.store("an image")
	f.AssumeDSH(true)
	f.do(restore(folders[0]))
	assert.Equal(t, before, f.dshFiles())
	assert.True(t, fsx.IsEmpty(bin.Folder(f.home)), "the copy of what DSH had stored again is gone too")

	// An entry from elsewhere cannot plant other content under a digest, or anything outside the store.
	for _, origin := range []string{"attachments/v1/objects/" + digestOf("x")[:2] + "/" + digestOf("x"), "AGENTS.md"} {
		entry := bin.Open(folders[0])
		entry.Parts[0].Origin = origin
		require.NoError(t, entry.Save(fsx.Direct))
		f.expect(restore(folders[0]), outcomes{folders[0]: "skipped: entry-unsound"})
	}
}

func TestAnAttachmentThatIsWantedMeanwhileStays(t *testing.T) {
	t.Parallel()
	cite := func(f *fixture, digest string) { f.mention(f.row("a").Log, digest) }
	for name, c := range map[string]struct {
		// at is the end of the path before whose first step it happens.
		at     string
		happen func(f *fixture, digest string)
		want   string
	}{
		"named after the preview":   {"", cite, "skipped: attachment-named"},
		"named as it moves":         {digestOf("wanted"), cite, "skipped: put-back"},
		"a log breaks as it moves":  {digestOf("wanted"), func(f *fixture, _ string) { f.write(f.row("a").Log, f.read(f.row("a").Log)+"no frame") }, "skipped: put-back"},
		"reused by DSH as it moves": {digestOf("wanted"), func(f *fixture, _ string) { f.write(f.home.Join("attachments/v1/tmp/x"), "") }, "queued: attachment-waits"},
		"stored again":              {digestOf("other"), func(f *fixture, _ string) { f.store("wanted") }, "skipped: put-back"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, talk{ID: "a"})
			f.AssumeDSH(false)
			wanted, other := f.store("wanted"), f.store("other")
			request := to("permanent", cleanAttachments(wanted, other))
			planned, happened := f.preview(request).Items, c.at == ""
			if happened {
				c.happen(f, wanted)
				f.AssumeDSH(false)
			}
			defer f.faults.Intercept(func(_, path string) error {
				if !happened && strings.HasSuffix(path, c.at) {
					happened = true
					c.happen(f, wanted)
				}
				return nil
			})()
			plan, err := f.Confirm(t.Context(), request, []string{planned[0].Key, planned[1].Key}, nil)
			require.NoError(t, err)
			assert.Equal(t, c.want, outcomesOf(plan.Items)[wanted])
			assert.Equal(t, "wanted", f.read(f.inStore("objects", wanted)))
			assert.Equal(t, plan.Items[1].Status != "done", fsx.Exists(f.inStore("objects", other)))
			assert.Empty(t, f.entries())
			assert.Zero(t, f.queue().Interrupted)
		})
	}
}

func TestRecoveryPutsBackAnAttachmentThatWasNamedSinceTheCrash(t *testing.T) {
	t.Parallel()
	inMemory(t)
	s := newSweep(t, scenario{setUp: needsTrash, request: cleaningAttachments("recycle")})
	file, log := digestOf("a file"), ""
	for _, at := range s.steps {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(at.disk)), func(path string) bool { return isBelow(s.trash(), path) }) {
			s.restart(at.disk)
			log = s.row("a").Log
			s.mention(log, file)
			s.now = s.readDisk()
			// The recovery is stopped at each of its steps too.
			steps := s.record(func() { s.AssumeDSH(false); s.runQueue() })
			for _, again := range append(steps, step{disk: s.now}) {
				s.restart(again.disk)
				s.runQueue()
				s.now = s.readDisk()
				require.Equal(t, "a file", s.now[s.inStore("files", file, "notes.txt")].data, "%s, then %s", at, again)
				require.Equal(t, "a file", s.now[s.inStore("file-objects", file)].data, "%s, then %s", at, again)
				require.Zero(t, s.queue().Interrupted)
				require.Empty(t, s.entries(), "%s, then %s", at, again)
			}
		}
	}
	assert.NotEmpty(t, log)
}

func TestAConversationThatReturnsGetsItsCleanedAttachmentBack(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "other"})
	path, picture := f.attachImage("a", 3)
	f.age(path, day)
	f.AssumeDSH(false)
	backup := f.backUp().Backup
	f.do(remove("a"))
	carried := f.carryOff(f.folder("project/carried off"))
	f.do(cleanAttachments(filepath.Base(path)))

	f.do(restore(carried))
	f.damage()
	f.do(repair())
	assert.Equal(t, picture, f.read(path), "Doctor takes it from Keeper's bin")

	f.do(to("permanent", remove("a")))
	f.do(onEntries("purge")(f))
	f.age(path, day)
	f.do(to("permanent", cleanAttachments(filepath.Base(path))))
	f.backUp()
	f.do(f.fromBackup(backup, "a"))
	assert.Equal(t, picture, f.read(path), "a backup has its own copy")
}

func TestDSHStillSendsItsImagesAfterACleanup(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "kept"}, talk{ID: "deleted"}, talk{ID: "source"})
	f.write(f.home.Join("settings.yaml"), "llm-deepseek:\n  models:\n    - {id: deepseek-v4-flash, inputModalities: [text, image]}\n")
	var pictures []string
	for width := range 3 {
		_, picture := f.attachImage("source", width+3)
		pictures = append(pictures, picture)
	}
	require.NoError(t, os.RemoveAll(f.home.Join("attachments")))
	f.AssumeDSH(false)
	f.do(to("permanent", remove("source")))
	f.reopen()
	encoded := func(picture string) string { return base64.StdEncoding.EncodeToString([]byte(picture)) }
	send := func(dsh *dshtest.DSH, id, picture string) {
		content := []map[string]string{{"type": "text", "text": "Look"}, {"type": "image", "mediaType": "image/png", "data": encoded(picture)}}
		dsh.Call("session.prompt", map[string]any{"sessionId": id, "mode": "queue", "content": content}, nil)
		dsh.WaitIdle(id)
	}
	// This stands in for the service in which DSH 0.2 keeps the uploads of unsent messages.
	drafted, plugin := f.store("an image in an unsent message"), f.folder("project/uploads.mjs")
	f.write(plugin, `export function apply(ctx) {
		const stagedFiles = new WeakMap(), attachment = { type: 'image', attachment: { attachmentId: 'sha256:`+drafted+`' } }
		ctx.provide('fileUploads', { stagedFiles })
		ctx.on('session/event', (session) => stagedFiles.set(session, new Map([['receipt', { attachment }]])))
	}`)
	f.write(f.home.Join("cordis.patch.yml"), "- insert: [{id: uploads, name: '"+(&url.URL{Scheme: "file", Path: filepath.ToSlash(plugin)}).String()+"'}]\n")
	dsh := f.startBridgedDSH()
	send(dsh, "kept", pictures[0])
	var ids []string
	for _, picture := range pictures {
		send(dsh, "deleted", picture)
		ids = append(ids, digestOf(picture))
		f.age(f.inStore("objects", digestOf(picture)), day)
	}
	f.do(to("permanent", remove("deleted")))
	file, later := f.store("a file", "report.pdf"), f.store("another file", "notes.txt")

	// DSH has only just stored something, which may be any of these.
	assert.True(t, f.preview(cleanAttachments(ids[1])).WillQueue)
	staging := filepath.Join(f.home.Attachments(), "tmp")
	f.age(staging, day)
	f.expect(cleanAttachments(ids[0], ids[1], file, drafted), outcomes{
		ids[0]: "skipped: attachment-named", ids[1]: "done", file: "done", drafted: "skipped: attachment-unsent",
	})
	send(dsh, "kept", pictures[0])
	assert.WithinDuration(t, time.Now(), fsx.StampOf(staging).Time(), time.Hour, "reusing a file shows")
	f.expect(cleanAttachments(ids[2], later), outcomes{ids[2]: "queued: attachment-waits", later: "queued: attachment-waits"})
	assert.Equal(t, "bin", *f.queue().Items[0].To)
	f.age(staging, time.Hour)
	assert.Equal(t, outcomes{ids[2]: "done", later: "done"}, f.runQueue(), "DSH need not exit")
	dsh.Stop()
	f.reopen()
	f.do(cleanAttachments(drafted))

	dsh = f.startDSH()
	assert.NoFileExists(t, f.inStore("objects", ids[1]))
	send(dsh, "kept", pictures[1])
	requests := dsh.Model().Requests()
	assert.Contains(t, requests[len(requests)-1].Body, encoded(pictures[0]))
	assert.Contains(t, requests[len(requests)-1].Body, encoded(pictures[1]))
}
