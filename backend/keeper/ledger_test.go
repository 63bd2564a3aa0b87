package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/testkit/logscript"
	"dsh-keeper/backend/keeper"
)

func forGood(ids ...string) asked {
	return asked{Action: "delete", IDs: ids, To: "permanent"}
}

func TestUsageIsTheSameWhateverHappensToAConversation(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Title: "secret plan"}, talk{ID: "sub", Owner: "a"}, talk{ID: "b"})
	spend(spend(f.script("fork"), "m", 900).Event("session/end-seed", logscript.Object{"inherited": true}), "m", 10)
	same := func(after string) {
		t.Helper()
		f.reopen()
		assert.Equal(t, map[string]int64{"a": 1800, "b": 900, "fork": 10}, f.inputBy("conversation"), after)
		assert.Empty(t, f.usage("day").Coverage.Problems, after)
	}
	exported := f.export("a")
	f.do(remove("a"))
	assert.Empty(t, f.indexFiles())
	same("a delete before any index")
	groups := f.usage("conversation").Groups
	assert.Equal(t, []bool{true, false}, []bool{groups[0].Deleted, groups[1].Deleted})
	assert.NotContains(t, f.read(f.home.Keeper("usage.json")), "secret")
	days := f.usage("day").Groups

	f.do(restore("a"))
	same("a restore")
	f.do(moveTo(f.folder("other"), "a"))
	same("a move")
	f.do(forGood("a"))
	require.NoError(t, os.RemoveAll(f.home.Keeper("index")))
	same("a new index")
	assert.Equal(t, map[string]int64{"other": 1800, "project": 900, "none": 10}, f.inputBy("workspace"))

	require.NoError(t, os.Rename(f.folder("other"), f.folder("renamed")))
	f.do(relink(f.folder("other"), f.folder("renamed")))
	inRenamed, err := f.Usage.Report(t.Context(), usage.Request{By: "workspace", Workspace: f.folder("renamed")})
	require.NoError(t, err)
	require.Len(t, inRenamed.Groups, 1)
	assert.Equal(t, []any{f.folder("renamed"), int64(1800)}, []any{*inRenamed.Groups[0].Path, inRenamed.Total.Input})

	f.do(importOf(exported))
	same("an import")
	require.NoError(t, os.RemoveAll(f.dir("sub")))
	same("a subagent's removal by hand")
	log := f.row("b").Log
	f.write(log, framed(f.linesOf(log)))
	same("damage to a header")
	f.do(repair("b"))
	same("a repair")
	f.write(log, framed(f.linesOf(log)[:1], f.linesOf(log)[1:3]))
	same("the loss of a log's end")
	f.do(forGood("fork", "b"))
	same("the delete of a fork")
	assert.Equal(t, days, f.usage("day").Groups)
}

func TestAWorkspaceThatIsGoneHasOneRow(t *testing.T) {
	t.Parallel()
	f := open(t)
	const account = `{"workspace":{"title":%q,"path":"/gone"},"spent":[{"at":%d,"model":"m","input":5}]}`
	f.write(f.home.Keeper("usage.json"), fmt.Sprintf(`{"version":1,"conversations":{"a":`+account+`,"b":`+account+`}}`, "old name", 0, "new name", 900_000))
	assert.Equal(t, map[string]int64{"new name": 10}, f.inputBy("workspace"))
}

func TestAForkOfAForkNeverEntersWhatItInherited(t *testing.T) {
	t.Parallel()
	f := open(t)
	cut, log := logscript.Object{"inherited": true}, f.script("fork")
	own := log.Now
	log.Now -= day.Milliseconds()
	spend(spend(log, "m", 1).Event("session/end-seed", cut), "m", 10)
	assert.Empty(t, f.inputBy("conversation"))
	log.Now = own
	spend(log.Event("session/end-seed", cut), "m", 100)
	assert.Equal(t, map[string]int64{"fork": 100}, f.inputBy("conversation"))
}

func TestTheBackgroundKeepsTheLedgerForADeleteElsewhere(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	dir := f.dir("a")
	f.serve()("the start", ofKind(keeper.EventChanged))
	require.Eventually(t, func() bool { _, err := os.Stat(f.home.Keeper("usage.json")); return err == nil }, waitLimit, 10*time.Millisecond)
	// Windows refuses this in the instant that Keeper lists the folder.
	require.Eventually(t, func() bool { return os.RemoveAll(dir) == nil }, waitLimit, 10*time.Millisecond)
	f.reopen()
	assert.Equal(t, map[string]int64{"project": 900}, f.inputBy("workspace"))
}

func TestKeepersAtOnceLoseNothingOfTheLedger(t *testing.T) {
	t.Parallel()
	var spec sample.Spec
	for name := range strings.SplitSeq("abcdef", "") {
		spec.Workspaces, spec.Conversations = append(spec.Workspaces, name), append(spec.Conversations, talk{ID: name, Folder: name})
	}
	f := openSpec(t, spec)
	var keepers sync.WaitGroup
	for _, workspace := range spec.Workspaces {
		other, err := keeper.OpenFor(f.User, f.home)
		require.NoError(t, err)
		keepers.Go(func() {
			_, err := other.Usage.Report(t.Context(), usage.Request{By: "day", Workspace: workspace})
			assert.NoError(t, err)
		})
	}
	keepers.Wait()
	require.NoError(t, os.RemoveAll(f.home.Sessions()))
	assert.EqualValues(t, 6*900, f.usage("day").Total.Input)
}

func TestALedgerThatCannotBeReadIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"{ cut", `{"version":2}`} {
		f := open(t, talk{ID: "a"}, talk{ID: "b"})
		f.write(f.home.Keeper("usage.json"), text)
		f.expect(remove("a"), outcomes{"a": "done: ledger-not-kept"})
		usage := f.usage("day")
		assert.Equal(t, []any{int64(900), "ledger-unread"}, []any{usage.Total.Input, usage.Coverage.Problems[0].Code})
		assert.Equal(t, text, f.read(f.home.Keeper("usage.json")))
	}
}

const frozenLedger = "testdata/stored/ledger-v1/usage.json"

// TestFreezeLedger writes a new fixture to the file that KEEPER_FREEZE_LEDGER names.
func TestFreezeLedger(t *testing.T) {
	t.Parallel()
	out := os.Getenv("KEEPER_FREEZE_LEDGER")
	if out == "" {
		t.Skip("run by hand when the ledger's format changes")
	}
	require.NoDirExists(t, frozenRoot)
	f := openToFreeze(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"})
	f.script("loose").Turn("go").Event("assistant/message", logscript.Object{
		"usage": logscript.Object{"inputTokens": 1, "outputTokens": 2, "cacheReadTokens": 3, "cacheWriteTokens": 4},
	}).End("completed")
	f.usage("day")
	f.write(out, f.read(f.home.Keeper("usage.json")))
}

func TestTheFrozenLedgerOpensWhole(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "new"})
	frozen := f.read(frozenLedger)
	assert.Equal(t, "88ef3a1a192e4830", fmt.Sprintf("%.8x", sha256.Sum256([]byte(frozen))), "users have such files: add a new one, and leave this")
	f.write(f.home.Keeper("usage.json"), frozen)
	assert.Equal(t, map[string]int64{"a": 1800, "loose": 1, "new": 900}, f.inputBy("conversation"))
	assert.Equal(t, usage.Tokens{Input: 2701, Output: 452, CacheRead: 3, CacheWrite: 4}, f.usage("day").Total)
	assert.Equal(t, frozenRoot+"/workspaces/project", *f.usage("workspace").Groups[0].Path)
	assert.Subset(t, leaves(t, []byte(f.read(f.home.Keeper("usage.json")))), leaves(t, []byte(frozen)))
}

func TestAMissingPriceIsNeverZero(t *testing.T) {
	t.Parallel()
	f := open(t)
	spend(spend(f.script("a"), "priced", 1_000_000), "blank", 10)
	const priced = `{"version":1,"models":{"priced":{"input":1,"output":0},"blank":%s}}`
	for _, blank := range []string{"null", "{}", `{"input":null,"output":null}`} {
		f.write(f.home.Keeper("prices.json"), fmt.Sprintf(priced, blank))
		var sheet strings.Builder
		require.NoError(t, f.usage("day").WriteCSV(&sheet, "en"))
		require.NoError(t, f.usage("model").WriteCSV(&sheet, "en"))
		for _, end := range []string{",4,,Partial: leaves out tokens that have no price\r\n", ",4,,\r\n", ",,,No price is set\r\n"} {
			assert.Contains(t, sheet.String(), end, blank)
		}
	}
	f.write(f.home.Keeper("prices.json"), fmt.Sprintf(priced, `{"input":null,"output":8}`))
	assert.Nil(t, f.usage("model").Cost)
	assert.Equal(t, "price-incomplete", f.usage("model").Coverage.Problems[0].Cause.Code)
}

func TestDeletingALogWithADamagedHeaderKeepsItsTokens(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	log := f.row("a").Log
	f.write(log, framed(f.linesOf(log)[1:]))
	f.reopen()
	f.do(forGood("a"))
	assert.Equal(t, map[string]int64{"a": 900}, f.inputBy("conversation"))
}

func TestAnOlderCopyThatIsContinuedCountsOnTopOfWhatItLacks(t *testing.T) {
	t.Parallel()
	for _, pause := range []time.Duration{time.Second, 15 * time.Minute, day} {
		f := open(t, talk{ID: "a"})
		older := f.export("a")
		goOn := func(at time.Time, input int) {
			log := f.row("a").Log
			f.write(log, f.read(log)+framed([]string{
				fmt.Sprintf(`{"type":"user/message","time":%d,"data":{"source":{"kind":"user"}}}`, at.UnixMilli()),
				fmt.Sprintf(`{"type":"assistant/message","time":%d,"data":{"usage":{"inputTokens":%d}}}`, at.UnixMilli(), input),
			}))
			f.reopen()
		}
		goOn(time.Now(), 1000)
		f.do(forGood("a"))
		f.do(importOf(older))
		for _, want := range []int64{3400, 4900} {
			goOn(time.Now().Add(pause), 1500)
			assert.Equal(t, map[string]int64{"a": want}, f.inputBy("conversation"), pause)
		}
	}
}

func TestWhatWasInTheBinBeforeTheLedgerCounts(t *testing.T) {
	t.Parallel()
	for _, isPurged := range []bool{false, true} {
		f := open(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"})
		f.do(remove("a"))
		require.NoError(t, os.Remove(f.home.Keeper("usage.json")))
		if f.reopen(); isPurged {
			f.do(asked{Action: "purge", IDs: []string{f.entries()[0].Entry}})
		}
		assert.Equal(t, map[string]int64{"a": 1800}, f.inputBy("conversation"), isPurged)
		assert.Equal(t, map[string]int64{"project": 1800}, f.inputBy("workspace"), isPurged)
	}
}
