package keeper_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/keeper"
)

// scenario is one kind of change, on as small a home as shows it.
type scenario struct {
	talks       []talk
	cacheFolder bool
	dshRuns     bool
	// request prepares the home, and gives the change. For one that is no Request, setUp prepares it and call makes it
	// with the service's method of this name.
	request func(*fixture) asked
	setUp   func(*fixture)
	call    func(*fixture) error
	method  string

	// parts each do some of the items, and notFreed does all but leaves the entry in Keeper's bin.
	parts    []variant
	notFreed variant
	// prelude does what may stay although nothing is done.
	prelude variant
	// scrap is in the names of what a stop may leave until the change is asked for again. Ignored may differ for good.
	scrap, ignored []string
}

type variant func(*fixture, asked)

func (s scenario) open(t *testing.T) *fixture {
	if s.talks == nil {
		s.talks = []talk{{ID: "a"}}
	}
	f := openSpec(t, sample.Spec{Workspaces: []string{"project", "other"}, Conversations: s.talks, CacheFolder: s.cacheFolder})
	f.AssumeDSH(false)
	if s.setUp != nil {
		s.setUp(f)
	}
	return f
}

func asking(request asked, first ...asked) func(*fixture) asked {
	return func(f *fixture) asked {
		for _, earlier := range first {
			f.do(earlier)
		}
		return request
	}
}

func only(ids ...string) variant {
	return func(f *fixture, request asked) {
		request.IDs = ids
		f.do(request)
	}
}

func instead(request asked) variant {
	return func(f *fixture, _ asked) { f.do(request) }
}

func to(destination string, request asked) asked {
	request.To = destination
	return request
}

func needsTrash(f *fixture) { f.trash() }

// onEntries asks for an action on all that is in the bin after some changes.
func onEntries(action string, first ...asked) func(*fixture) asked {
	return func(f *fixture) asked {
		request := asking(asked{Action: action}, first...)(f)
		for _, entry := range f.entries() {
			request.IDs = append(request.IDs, entry.Entry)
		}
		return request
	}
}

func nthItem(n int) variant {
	return func(f *fixture, request asked) { only(request.IDs[n])(f, request) }
}

func spoil(how func(spoiled)) func(*fixture) {
	return func(f *fixture) {
		log := f.row("a").Log
		lines := f.linesOf(log)
		how(spoiled{f, log, lines[:1], lines[1:]})
	}
}

func cutShort(name string) func(*fixture) {
	return func(f *fixture) { f.write(f.home.Join(name), f.read(f.home.Join(name))[:60]) }
}

func (f *fixture) leaveOver() {
	path := f.home.Join("sessions", "--p--", "no-log", "notes.txt")
	f.write(path, "left over")
	old := f.readDisk()[f.row("a").Log].modified
	for _, one := range []string{path, filepath.Dir(path)} {
		require.NoError(f.t, os.Chtimes(one, old, old))
	}
	require.NoError(f.t, f.Refresh(f.t.Context()))
}

func (f *fixture) relinked() asked {
	require.NoError(f.t, os.Rename(f.folder("project"), f.folder("renamed")))
	return relink(f.folder("project"), f.folder("renamed"))
}

// noteRelink writes the record, which comes first and counts only once the workspace has followed.
func noteRelink(f *fixture, request asked) {
	move := moves.Move{At: time.Now().UnixMilli(), From: request.Source, To: request.Folder, Whole: true}
	require.NoError(f.t, state.NoteRelink(f.home, move))
}

func queued(requests ...asked) func(*fixture) {
	return func(f *fixture) {
		f.AssumeDSH(true)
		for _, request := range requests {
			require.Equal(f.t, "queued", f.apply(request).Items[0].Status)
		}
		f.AssumeDSH(false)
	}
}

// besideQueue makes these changes, and leaves the queue's file there for the notice of a failure.
func besideQueue(requests ...asked) variant {
	return func(f *fixture, _ asked) {
		queue := f.read(f.home.Keeper("queue.json"))
		asking(asked{}, requests...)(f)
		f.write(f.home.Keeper("queue.json"), queue)
	}
}

func failureAmong(items []change.Result, err error) error {
	for _, item := range items {
		if item.Status != "done" {
			err = errors.Join(err, item.Why)
		}
	}
	return err
}

var (
	family    = []talk{{ID: "a", Pinned: true, Creates: []string{"made.txt"}}, {ID: "sub", Owner: "a"}, {ID: "last"}}
	pair      = []talk{{ID: "a"}, {ID: "b"}}
	snapshots = []talk{{ID: "a", Snapshots: 1}}
	editor    = []talk{{ID: "a", Turns: 2, Creates: []string{"made.txt"}, Edits: []string{"edited.txt"}}}
	ghost     = []talk{{ID: "a"}, {ID: "ghost", Ghost: true}}

	cleanSnapshots   = asked{Action: "clean-snapshots", IDs: []string{"a"}, To: "bin"}
	rewindAll        = asked{Action: "rewind", IDs: []string{"a"}, WithFiles: true, Rewind: &rewind.Options{Turn: 1, Force: true}}
	archiveUntilUndo = asked{Action: "archive", IDs: []string{"a"}, WithSnapshots: true, OfferUndo: true}
	duplicated       = spoil(func(s spoiled) { s.write(s.home.Join("sessions", "--p--", "a", filepath.Base(s.log)), s.read(s.log)) })

	// DSH looks at no package but the one that the patch file names.
	bridgeScrap = []string{"/node_modules/", "/home/" + temporaryGist, "/page.json"}
	// Without its note, what was taken over is still not offered again while Keeper has it.
	takeoverNote = []string{"/plugins.json"}
	// No lock covers these two files, so nothing can tell a stopped write from one that is under way.
	besidePageState, besideExport = "/keeper/bridge/" + temporaryGist, "/other/" + temporaryGist
)

var scenarios = map[string]scenario{
	"archive":                {talks: family, request: asking(archive("a", "last"))},
	"unarchive":              {request: asking(asked{Action: "unarchive", IDs: []string{"a"}, Repin: []string{"a"}}, archive("a"))},
	"archive with snapshots": {talks: snapshots, request: asking(archiveUntilUndo), parts: []variant{instead(archive("a"))}},
	"undo an archive with snapshots": {
		talks: snapshots, request: asking(unarchive("a"), archiveUntilUndo),
		parts: []variant{func(f *fixture, _ asked) { f.editInDSH("unarchive", "a") }},
	},
	"end the offer to undo": {
		talks: snapshots, setUp: func(f *fixture) { f.trash(); f.do(archiveUntilUndo) },
		method: "EndUndo", call: func(f *fixture) error { return f.EndUndo(f.t.Context()) },
		notFreed: func(f *fixture, _ asked) {
			f.write(filepath.Join(f.user, "data", "Trash"), "no folder")
			require.NoError(f.t, errors.Join(f.EndUndo(f.t.Context()), os.Remove(filepath.Join(f.user, "data", "Trash"))))
		},
	},

	"delete with files":  {talks: family, request: asking(withFiles(remove("a")))},
	"delete two":         {talks: pair, cacheFolder: true, request: asking(remove("a", "b")), parts: []variant{only("a"), only("b")}},
	"delete to recycle":  {setUp: needsTrash, request: asking(to("recycle", remove("a"))), notFreed: instead(remove("a"))},
	"delete permanently": {talks: []talk{{ID: "a", Format: 4, Creates: []string{"made.txt"}}}, request: asking(to("permanent", withFiles(remove("a"))))},

	"restore with files": {talks: family, request: asking(restore("a"), withFiles(remove("a")))},
	"restore snapshots":  {talks: snapshots, request: onEntries("restore", cleanSnapshots)},
	"restore with its snapshots": {talks: snapshots, parts: []variant{only("a")}, request: func(f *fixture) asked {
		f.do(cleanSnapshots)
		return asking(restore("a", f.entries()[0].Entry), remove("a"))(f)
	}},
	"restore a cleanup": {talks: ghost, cacheFolder: true, setUp: (*fixture).leaveOver, request: onEntries("restore", clean())},
	"restore a ghost":   {talks: ghost, request: onEntries("restore", clean())},
	"restore past a file": {talks: family[:1], request: func(f *fixture) asked {
		f.do(withFiles(remove("a")))
		f.write(f.folder("project/made.txt"), "another")
		return restore("a")
	}},
	"restore after a relink": {talks: family[:1], request: func(f *fixture) asked {
		f.do(withFiles(remove("a")))
		return asking(restore("a"), f.relinked())(f)
	}},
	"restore after a relink, past a file": {talks: family[:1], request: func(f *fixture) asked {
		f.do(withFiles(remove("a")))
		f.write(f.folder("project/made.txt"), "another")
		return asking(restore("a"), f.relinked())(f)
	}},
	"restore from a folder": {talks: family[:2], prelude: fetchOnly, parts: []variant{fetchOnly}, request: func(f *fixture) asked {
		f.do(withFiles(remove("a")))
		return restore(f.carryOff(f.folder("other/carried off")))
	}},
	"empty the bin": {talks: pair, request: onEntries("purge", remove("a", "b")), parts: []variant{nthItem(0), nthItem(1)}},
	"send on":       {setUp: needsTrash, request: onEntries("send-on", remove("a"))},

	"rename":                {request: asking(renamed("a", "新名字"))},
	"rename with no record": {talks: []talk{{ID: "a", Format: 4, Uncached: true}, {ID: "b"}}, cacheFolder: true, request: asking(renamed("a", "New"))},
	"delete with labels":    {talks: labelled, request: asking(to("permanent", remove("a")))},
	"restore with labels":   {talks: labelled, request: asking(restore("a"), remove("a"))},
	"tag": {method: "Marks.Label", call: func(f *fixture) error {
		return failureAmong(f.Marks.Label(f.t.Context(), "tag", []string{"a"}, label.Edit{Add: []string{"bug"}}))
	}},
	"restore labels from a backup": {talks: labelled, request: func(f *fixture) asked {
		request := f.fromBackup(f.backUp().Backup, "a")
		f.label(label.Edit{Remove: someLabels.Tags}, "a")
		return request
	}},

	"move with files": {talks: family, request: func(f *fixture) asked { return withFiles(moveTo(f.folder("other"), "a")) }},
	"relink": {
		cacheFolder: true, request: (*fixture).relinked, prelude: noteRelink,
		parts: []variant{only("a"), func(f *fixture, request asked) { only("a")(f, request); noteRelink(f, request) }},
	},
	"import": {talks: []talk{{ID: "a", Favorite: true, Archived: true}}, request: func(f *fixture) asked {
		f.attach("a")
		f.AssumeDSH(false)
		request := importOf(f.export("a"))
		require.NoError(f.t, os.RemoveAll(f.home.Join("attachments")))
		require.NoError(f.t, os.Remove(state.MarksPath(f.home)))
		request.Folder = f.folder("new")
		require.NoError(f.t, os.Mkdir(request.Folder, 0o700))
		return asking(request, to("permanent", remove("a")))(f)
	}},
	"export": {method: "Transfer.Export", ignored: []string{besideExport}, call: func(f *fixture) error {
		_, err := f.Transfer.Export(f.t.Context(), transfer.ExportRequest{All: true, Out: f.folder("other/all.zip")}, nil)
		return err
	}},
	"back up": {method: "Backups.Create", ignored: []string{"/drive/", "/backups.json"}, scrap: []string{"/drive/"}, call: func(f *fixture) error {
		_, err := f.Backups.Create(f.t.Context(), f.drive(), nil)
		return err
	}},
	"restore from a backup": {talks: []talk{{ID: "a", Turns: 2}, {ID: "sub", Owner: "a"}}, request: func(f *fixture) asked {
		a := f.firstTurnOf("a")
		request := f.fromBackup(f.backUp().Backup, "a")
		a.cutTo(2)
		return asking(request, to("permanent", remove("sub")))(f)
	}},
	"restore the configuration": {request: func(f *fixture) asked {
		f.write(f.home.Join("settings.yaml"), "old: true")
		f.write(f.home.Join("AGENTS.md"), "Old")
		request := f.configFrom(f.backUp().Backup)
		f.write(f.home.Join("settings.yaml"), "old: false")
		require.NoError(f.t, os.Remove(f.home.Join("AGENTS.md")))
		return request
	}},
	"export a list": {method: "Conversations.ExportList", call: func(f *fixture) error {
		_, err := f.Conversations.ExportList(f.t.Context(), []string{"a"}, "en")
		return err
	}},

	"clean": {
		talks: ghost, setUp: (*fixture).leaveOver, request: asking(clean()),
		parts: []variant{only("ghost"), only("sessions/--p--/no-log")},
	},
	"clean permanently": {
		talks: ghost, setUp: (*fixture).leaveOver, request: asking(to("permanent", clean())),
		parts: []variant{only("ghost"), only("sessions/--p--/no-log")},
	},
	"attach":          {talks: []talk{{ID: "a", Ungrouped: true}}, request: asking(clean())},
	"clean snapshots": {talks: snapshots, request: asking(cleanSnapshots)},

	"clean attachments": {request: cleaningAttachments("permanent"), parts: []variant{nthItem(0), nthItem(1)}},
	"restore attachments": {request: func(f *fixture) asked {
		defer f.store("an image")
		return onEntries("restore", cleaningAttachments("bin")(f))(f)
	}},
	"clean older generations":   {request: func(f *fixture) asked { return cleaningGenerations(f, "a") }},
	"restore older generations": {request: func(f *fixture) asked { return onEntries("restore", cleaningGenerations(f, "a"))(f) }},

	"repair a log": {
		setUp:   spoil(func(s spoiled) { s.write(s.log, framed(slices.Concat(s.header, s.events))) }),
		request: asking(repair()),
	},
	"repair a duplicate": {setUp: duplicated, request: asking(repair())},
	"repair a stray log": {setUp: spoil(func(s spoiled) { s.write(s.beside("../session.jsonl.zstd"), s.take()) }), request: asking(repair())},
	"set a log aside": {
		setUp:   spoil(func(s spoiled) { s.write(s.log, "\x00no log") }),
		request: asking(repair()),
	},
	"repair the registry":              {setUp: cutShort("storages/workspace.json"), request: asking(repair())},
	"repair the cache":                 {setUp: cutShort("storages/session_projcache.json"), request: asking(repair())},
	"repair a patch file":              {setUp: func(f *fixture) { f.write(f.home.Join("cordis.patch.yml"), "# nothing\n") }, request: asking(repair())},
	"repair the credentials":           {request: asking(repair()), setUp: brokenOpenCredentials},
	"repair copied packages":           {request: asking(repair()), setUp: copiedPackages},
	"undo a repair of copied packages": {request: onEntries("restore", repair()), setUp: copiedPackages},
	"switch a plugin off": {request: asking(switchOff("home/a")), setUp: func(f *fixture) {
		f.write(f.home.Join("cordis.patch.yml"), "- insert: [{id: a, name: zod}]\n")
	}},
	"go back to a restore point": {request: asking(goBack()), setUp: func(f *fixture) {
		f.keepPoint("p", "settings.yaml", "a: {}\n", webPatch, "[]\n")
		f.write(f.home.Join("cordis.patch.yml"), lighter)
		f.write(f.home.Join(webPatch), lighter)
	}},
	"undo a repair":          {setUp: duplicated, request: onEntries("restore", repair())},
	"undo a repair of files": {setUp: cutShort("storages/workspace.json"), request: onEntries("restore", repair())},

	"rewind with files": {talks: editor, request: asking(rewindAll)},
	"undo a rollback":   {talks: editor, request: onEntries("restore", rewindAll)},
	"roll back files alone": {
		talks: editor, request: asking(withFiles(asked{Action: "rewind", IDs: []string{"a"}, Rewind: &rewind.Options{Turn: 1, FilesOnly: true}})),
	},
	"rewind from checkpoints": {setUp: wreckedByACommand, request: asking(filesBackTo("a", 2))},
	"redo the files":          {talks: editor, request: asking(redoFiles("a"), rewindAll)},
	"put a version back":      {talks: editor, request: func(f *fixture) asked { return f.toVersion(f.folder("project/edited.txt"), -1) }},
	"take a checkpoint": {method: "Checkpoints.Take", ignored: checkpointScrap, call: func(f *fixture) error {
		_, err := f.Checkpoints.Take(f.t.Context(), f.folder("other"))
		return err
	}},
	"clean checkpoints": {method: "Checkpoints.Clean", setUp: wreckedByACommand, scrap: checkpointScrap, call: func(f *fixture) error {
		_, err := f.Checkpoints.Clean(f.t.Context(), fsx.Resolve(f.folder("project")))
		return err
	}},
	"switch checkpoints off": {method: "Checkpoints.SwitchOn", call: func(f *fixture) error {
		return f.Checkpoints.SwitchOn(f.t.Context(), f.folder("project"), false)
	}},
	"withdraw": {
		talks: editor, request: asking(asked{Action: "rewind", IDs: []string{"a"}, Rewind: &rewind.Options{Turn: 1, Only: true}}),
	},

	"connect":    {request: asking(connect), ignored: []string{besidePageState}, scrap: bridgeScrap},
	"disconnect": {request: asking(disconnect, connect), scrap: bridgeScrap},
	// The patch file's count of repairs is only there to make a running DSH load it again.
	"renew the bridge": {ignored: []string{"cordis.patch.yml"}, scrap: bridgeScrap, request: func(f *fixture) asked {
		page := filepath.Join(f.do(connect).Items[0].Files[0].Path, "client.js")
		f.write(page, f.read(page)+"// altered\n")
		return connect
	}},

	"uninstall": {
		setUp: func(f *fixture) { f.do(connect) }, scrap: bridgeScrap, method: "Uninstall", call: func(f *fixture) error {
			return failureAmong(uninstall.Uninstall{Homes: []*uninstall.Home{f.Uninstall}}.Apply(f.t.Context(), nil).Items, nil)
		},
	},
	"self-test": {setUp: needsTrash, method: "SelfTest.Run", scrap: []string{"self-test"}, ignored: []string{"self-test 2", "self-test/" + temporaryGist}, call: func(f *fixture) error {
		return failureAmong(f.SelfTest.Run(f.t.Context(), nil)[:1], nil)
	}},

	"auto-archive": {
		talks: []talk{{ID: "a"}, {ID: "b", Archived: true, Idle: 400 * day}}, setUp: (*fixture).dropCacheToBin,
		request: asking(autoRun), parts: []variant{only("a"), only("b")},
	},
	"clean snapshots on the schedule": {talks: snapshots, request: asking(autoRun), setUp: func(f *fixture) {
		f.set("autoCleanSnapshots", "on")
		f.set("autoCleanSnapshotsIdleDays", "1")
		f.set("deleteTo", "bin")
	}},
	"queue a change": {dshRuns: true, request: asking(remove("a"))},
	"run the queue": {
		talks: pair, setUp: func(f *fixture) { f.do(remove("b")); queued(archive("a"), restore("b"))(f) },
		method: "RunQueue", call: func(f *fixture) error { return failureAmong(f.RunQueue(f.t.Context(), nil)) },
		parts: []variant{besideQueue(archive("a")), besideQueue(restore("b")), besideQueue(archive("a"), restore("b"))},
	},
	"cancel a queued change": {dshRuns: true, setUp: queued(archive("a"), remove("a")), method: "CancelQueued", call: func(f *fixture) error {
		return failureAmong(f.CancelQueued(f.t.Context(), []string{"a"}))
	}},
	"dismiss notices": {
		dshRuns: true, setUp: queued(remove("a"), unarchive("a")), talks: []talk{{ID: "a", Archived: true}},
		method: "DismissNotices", call: func(f *fixture) error { return f.DismissNotices(f.t.Context()) },
	},

	"take over an entry": {
		talks: pair, setUp: func(f *fixture) { f.saveSessionTools(f.binInSessionTools("entry", "a")) },
		method: "Plugins.Import", call: takeOver, ignored: takeoverNote,
	},
	"take over settings": {
		setUp: func(f *fixture) {
			f.write(f.home.Join("auto-archive", "config.json"), `{"autoArchive":{"idleDays":21},"dryRun":true}`)
		},
		method: "Plugins.Import", call: takeOver, ignored: takeoverNote,
	},
	"take over locks": {
		setUp:  func(f *fixture) { f.write(f.home.SessionToolsState(), `{"version":1,"locked":["a"]}`) },
		method: "Plugins.Import", call: takeOver,
	},
	"change a setting": {setUp: (*fixture).dropCacheToBin, method: "Settings.Set", call: func(f *fixture) error {
		return f.Settings.Set(f.t.Context(), "deleteTo", "recycle")
	}},
	"star": {method: "Marks.Set", call: func(f *fixture) error { return failureAmong(f.Marks.Set(f.t.Context(), "favorite", []string{"a"})) }},
	"lock": {talks: []talk{{ID: "a", Favorite: true}}, method: "Marks.Set", call: func(f *fixture) error {
		return failureAmong(f.Marks.Set(f.t.Context(), "lock", []string{"a"}))
	}},
	"set a price": {method: "Usage.EditPrices", call: setPrice},
	"remove a price": {
		setUp:  func(f *fixture) { require.NoError(f.t, setPrice(f)) },
		method: "Usage.RemovePrice", call: func(f *fixture) error { return f.Usage.RemovePrice(f.t.Context(), "deepseek-chat", nil) },
	},
	"dismiss warnings": {
		setUp: func(f *fixture) {
			f.write(f.home.Keeper("warnings.json"), `{"version":1,"warnings":[{"why":{"code":"warning-silent"}}]}`)
		},
		method: "Bridge.DismissWarnings", call: func(f *fixture) error { return f.Bridge.DismissWarnings(f.t.Context()) },
	},
}

func takeOver(f *fixture) error { return failureAmong(f.Plugins.Import(f.t.Context(), nil, nil)) }

func setPrice(f *fixture) error {
	return f.Usage.EditPrices(f.t.Context(), func(prices *state.Prices) error {
		prices.Currency, prices.Models["deepseek-chat"] = "¥", state.ModelPrices{Price: state.Price{Input: 2, Output: 8, CacheRead: new(0.5)}}
		return nil
	})
}

// needNoScenario are the methods of the service and of its parts that write nothing but the index and the ledger, or that only call others.
var needNoScenario = strings.Fields(`
	Apply Confirm Serve Close Home IsAt IsInterrupted Overview.Problems Overview.Read Preview Queue Refresh
	BeingRemoved CurrentState Decode ExpireUndo FreshState Layout Locked PreviewItems Register StoredQueue Unfinished WriteOwn
	Alerts.Interrupt Alerts.Kinds Alerts.Pending Alerts.Reject Alerts.Stop
	Alerts.Waiting AutoArchive.History AutoArchive.Restorable AutoArchive.Status
	Backups.Browse Backups.KeepBackedUp Backups.List Backups.OfferCopies Backups.Resolve Backups.ResolveIDs Backups.RunIfDue Backups.Status Backups.Verify
	Bin.Count Bin.List Bin.Protected Bin.Restorable Bin.RestoreAll Bin.Returned
	Bridge.AwaitUnload Bridge.Connect Bridge.Disconnect Bridge.OpenInDSH Bridge.SetWindow Bridge.TellPage Bridge.Warnings
	Bridge.RaiseURL Bridge.TellPageOfBin
	Checkpoints.ForgetRemoved Checkpoints.TakeForBridge Checkpoints.Tidy Checkpoints.TidyIfDue Checkpoints.TidyWhileServing Checkpoints.Workspaces
	Conversations.Latest Conversations.List Conversations.Resolve Conversations.ResolveReadable Conversations.Row
	Conversations.Snapshots Conversations.Workspaces Doctor.Check Doctor.CheckDeep Doctor.CheckWhole Doctor.Checked Doctor.CheckedIn Handover.Brief Handover.Start
	Disk.AttachmentIDs Disk.CleanAttachments Disk.Measure Disk.OlderGenerations Disk.ResolveAttachments Disk.UnusedAttachments
	History.Changes History.Compare History.Count History.Versions
	Plugins.Find Plugins.PreviewImport Settings.Get Settings.Read Viewer.EndReading Viewer.Read
	Search.Cancel Search.Consult Search.Find Search.FindWithTicket Search.ForgetRemoved Search.IndexNow Search.KeepIndexed Search.LeaveIndexing
	Startup.GoBack Startup.LastTrial Startup.Plugins Startup.Points Startup.Since Startup.Switch Startup.Try
	Usage.EnterArrived Usage.EnterFirst Usage.EnterRead Usage.Prices Usage.Report
	AssumeDSH Hurry PlannedActions SetTimeouts
`)

func TestEveryKindOfChangeHasAScenario(t *testing.T) {
	t.Parallel()
	covered := slices.Clone(needNoScenario)
	for name, kind := range scenarios {
		if covered = append(covered, kind.method); kind.request != nil && name != "send on" && name != "delete to recycle" {
			covered = append(covered, kind.request(kind.open(t)).Action)
		}
	}
	// Only Linux lets a test have a system's bin, so elsewhere that scenario skips.
	covered = append(covered, "send-on")
	for _, request := range keeper.Requests() {
		assert.Contains(t, covered, request.Action(), "add this action to scenarios")
	}
	service := reflect.TypeFor[*keeper.Service]()
	var methods []string
	for method := range service.Methods() {
		methods = append(methods, method.Name)
	}
	for part := range service.Elem().Fields() {
		for method := range part.Type.Methods() {
			if _, inherited := reflect.TypeFor[*change.Engine]().MethodByName(method.Name); !inherited {
				methods = append(methods, part.Name+"."+method.Name)
			}
		}
	}
	for _, method := range methods {
		assert.True(t, slices.Contains(covered, method), "add %s to scenarios or, if it writes nothing, to needNoScenario", method)
	}
}
