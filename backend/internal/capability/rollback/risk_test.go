package rollback

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/store/snapshot"
)

// plainRiskOf is commandRiskOf by trying every command.
func plainRiskOf(commands []command, w *walk, name string) (found commandRisk) {
	first, last := w.steps[w.first], w.steps[len(w.steps)-1]
	for _, ran := range commands {
		reach, early := max(ran.Names(first.logged), ran.Names(name)), ran.precedes(first)
		if early && reach != filecalls.NamesFolder && first.foundUntouchedSince(ran.Time) ||
			!early && w.verdict == untouched && (!w.assumed || !ran.precedes(last) && w.now.writtenBy(last)) {
			continue
		}
		found.unproven = found.unproven || early || w.at.reversed
		if reach != filecalls.NamesNothing && (found.namedBy == nil || early && !found.early) {
			found.namedBy, found.early = ran.Command, early
		}
	}
	return found
}

// plainRiskTo is riskTo by trying every command.
func plainRiskTo(k *checkpoints, t *trail, name string, now Content) (found commandRisk) {
	first, last := t.revisions[0], t.revisions[len(t.revisions)-1]
	for i, ran := range slices.Concat(k.uncovered, k.detached) {
		early, isDetached := ran.Time <= first.from, i >= len(k.uncovered)
		if now.Is(last.after) && (ran.Time > last.until || isDetached && last.span != nil && last.span.call == ran.original) {
			continue
		}
		found.unproven = found.unproven || !isDetached
		if max(ran.Names(t.logged), ran.Names(name)) != filecalls.NamesNothing && (found.namedBy == nil || early && !found.early) {
			found.namedBy, found.early = ran.Command, early
		}
	}
	return found
}

func TestTheRiskIsThatOfTryingEveryCommand(t *testing.T) {
	random, workspace := rand.New(rand.NewPCG(3, 4)), t.TempDir()
	either := func() bool { return random.IntN(2) == 0 }
	members, names := []*catalog.Conversation{{}, {}}, []string{"src/a.ts", "src/b.go", "c.ts"}
	call := func() filecalls.Call {
		at := random.Int64N(100)
		return filecalls.Call{Seq: at, Time: at, EndedAt: at + random.Int64N(20)}
	}
	var all []command
	for range 20 {
		for _, text := range []string{"make", "ls src", "rm src/a.ts", "rm *.ts", "mv src lib", "git stash"} {
			ran := &filecalls.Command{Call: call(), Text: text}
			all = append(all, command{ran, members[random.IntN(2)], ran.Call})
		}
	}
	for round := range 5000 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		commands, name, logged := all[:random.IntN(6)], names[random.IntN(3)], names[random.IntN(3)]
		w := &walk{history: &history{path: filepath.Join(workspace, name)}, verdict: verdict(random.IntN(2)), assumed: either()}
		w.at.reversed, w.now = either(), onDisk{state: state{sum: "now"}, modified: time.UnixMilli(random.Int64N(100))}
		revised, now := &trail{logged: logged}, Content{Sum: []string{"", "other"}[random.IntN(2)]}
		for range 2 {
			s := &step{by: members[0], logged: logged, record: &snapshot.Record{ChangedAt: random.Int64N(100)}}
			s.Call = call()
			w.steps = append(w.steps, s)
			revised.revisions = append(revised.revisions, &revision{from: s.Time, until: s.EndedAt, span: &span{call: all[random.IntN(6)].original}})
		}
		require.Equal(t, plainRiskOf(commands, w, name), (&family{commands: commands}).commandRiskOf(w, workspace), round)
		covered := random.IntN(len(commands) + 1)
		k := &checkpoints{uncovered: commands[:covered], detached: commands[covered:]}
		require.Equal(t, plainRiskTo(k, revised, name, now), k.riskTo(revised, name, now), round)
	}
}
