package rollback

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/wording"
)

const (
	seeds        = 24
	turnsPerSeed = 12
)

var projectFiles = []string{"a.txt", "b.txt", "sub/c.txt"}

// point is a place to go back to, with the truth about each file that the agent has changed since.
type point struct {
	seq     int64
	content map[string]string
	// overtaken are the files that a rollback has since taken further back.
	overtaken map[string]bool
}

type trial struct {
	*agent
	random *rand.Rand
	points []point
	// meddling lets the user change files too.
	meddling bool
	counts   map[string]int
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// lines come from few words, so that new text often has twins.
func (r *trial) lines(count int) string {
	var text strings.Builder
	for range count {
		text.WriteString(pick(r.random, "", "}", "cost $& $1", "同上", fmt.Sprint("row ", r.random.IntN(9)), fmt.Sprint("id ", r.random.Int()), fmt.Sprint("key ", r.random.Int())) + "\n")
	}
	return text.String()
}

func (r *trial) content() string {
	text := "top\n" + r.lines(pick(r.random, 1, 4, 30))
	spelled := []string{text, text, withCRLF(text), text + "end"}
	// DSH's edits drop a byte order mark and mixed endings without a trace, so only snapshots can bring those back.
	if r.saver == ourBridge {
		spelled = append(spelled, byteOrderMark+text, strings.Replace(text, "\n", "\r\n", 2))
	}
	return pick(r.random, spelled...)
}

func (r *trial) change(name string) {
	before, seq := r.get(name), r.seq
	lines := strings.SplitAfter(plain(before), "\n")
	at := r.random.IntN(len(lines))
	from := strings.Join(lines[at:min(at+1+r.random.IntN(2), len(lines))], "")
	from = pick(r.random, from, strings.TrimSuffix(from, "\n"))
	to := pick(r.random, "", from+r.lines(1), r.lines(2), "row 1", strings.Split(from, " ")[0])
	isCRLF := strings.Contains(before, "\r\n") && r.saver != ourBridge
	switch kind := r.random.IntN(8); {
	case before == gone || kind == 0 || from == "" || from == to:
		r.write(name, r.content())
	case kind == 1:
		r.edit(name, from, to, true)
	case kind == 2 && !isCRLF:
		r.replace(name, from, to)
	case kind == 3 && !isCRLF:
		r.insert(name, at, strings.TrimSuffix(r.lines(2), "\n"))
	default:
		r.edit(name, from, to)
	}
	if !r.succeededSince(seq) {
		return
	}
	for _, p := range r.points {
		if _, known := p.content[name]; !known {
			p.content[name] = before
		}
	}
}

func (r *trial) succeededSince(seq int64) bool {
	log := strings.Split(strings.TrimSpace(r.get(r.dir+"/session.jsonl")), "\n")
	return r.seq > seq && !strings.Contains(log[len(log)-1], `"isError":true`)
}

// rewind checks a plan against the truth, and then restores most of what starts ticked.
func (r *trial) rewind() {
	p := pick(r.random, r.points...)
	files := r.plan(r.id, p.seq).Files
	require.Len(r.t, files, len(p.content))
	for _, file := range files {
		want, about := p.content[file.Name], fmt.Sprint(file.Name, " at ", p.seq, ": ", summary(file))
		r.counts["files"]++
		// These files have nothing that DSH would drop, so their text is all there is to know.
		isMerged := file.Merged || errors.Is(file.Why, wording.Kind("checkpoint-nothing-left"))
		if isMerged {
			r.checkMerge(p, file, about)
			r.counts["exact"]++
		} else if file.Safe || file.Fidelity == Exact && file.Conflict != CannotTell {
			require.Equal(r.t, want, r.outcome(file), about)
			r.counts["exact"]++
		}
		if file.Safe && !isMerged {
			require.NotContains(r.t, r.get(file.Name), fmt.Sprint("the user's after ", p.seq, "!"), about)
		}
		if r.saver == ourBridge {
			require.Equal(r.t, Exact, file.Fidelity, about)
			require.True(r.t, file.Conflict != Changed || r.meddling, about)
		}
		if file.Safe && r.random.IntN(4) > 0 {
			r.restore(file)
			for _, later := range r.points {
				later.overtaken[file.Name] = later.overtaken[file.Name] || later.seq > p.seq
			}
			delete(r.seen, file.Name)
			require.False(r.t, slices.ContainsFunc(r.plan(r.id, p.seq).Files, func(again *File) bool {
				return again.Name == file.Name && again.Safe
			}), "a second rollback would change %s", about)
		}
	}
}

var (
	usersLine  = regexp.MustCompile(`the user's [^\n]*?\d{13}\n?`)
	uniqueLine = regexp.MustCompile(`(?:id|key) \d{9,}`)
)

// checkMerge wants the user's lines kept, no line doubled, and the rest as it was at the point.
func (r *trial) checkMerge(p point, file *File, about string) {
	outcome := plain(r.outcome(file))
	for _, line := range usersLine.FindAllString(plain(r.get(file.Name)), -1) {
		require.Contains(r.t, outcome, strings.TrimSpace(line), about)
	}
	for _, line := range uniqueLine.FindAllString(outcome, -1) {
		require.Equal(r.t, 1, strings.Count(outcome, line), about)
	}
	if !p.overtaken[file.Name] {
		require.Equal(r.t, usersLine.ReplaceAllString(plain(p.content[file.Name]), ""), usersLine.ReplaceAllString(outcome, ""), about)
	}
}

func (r *trial) run() {
	for _, name := range projectFiles[:2] {
		r.put(name, r.content())
	}
	for range turnsPerSeed {
		r.points = append(r.points, point{r.prompt(), map[string]string{}, map[string]bool{}})
		r.skims, r.nested = r.random.IntN(4) == 0, r.random.IntN(5) == 0
		for range r.random.IntN(4) {
			r.change(pick(r.random, projectFiles...))
		}
		if name := pick(r.random, projectFiles...); r.meddling && r.random.IntN(3) == 0 && r.get(name) != gone {
			r.put(name, r.withUsersLine(name))
		}
		if r.random.IntN(2) == 0 {
			r.rewind()
		}
	}
}

// withUsersLine adds a line that names the points from which a rollback would lose it.
func (r *trial) withUsersLine(name string) string {
	var line strings.Builder
	for _, p := range r.points {
		if _, changed := p.content[name]; changed {
			fmt.Fprint(&line, "the user's after ", p.seq, "! ")
		}
	}
	lines := strings.SplitAfter(plain(r.get(name)), "\n")
	at := r.random.IntN(len(lines))
	return styledLike(r.get(name), strings.Join(slices.Insert(lines, at, fmt.Sprint(line.String(), r.tick(), "\n")), ""))
}

func TestRandomEditsAndRewindsNeverCallAWrongResultExactOrTickAwayTheUsersWork(t *testing.T) {
	for saver, leastExactPercent := range map[string]int{ourBridge: 90, forge: 70, lateForge: 30, nobody: 30} {
		t.Run(saver, func(t *testing.T) {
			t.Parallel()
			counts := map[string]int{}
			for seed := range uint64(seeds) {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					r := trial{agent: newWorld(t).agent("talk", saver), random: rand.New(rand.NewPCG(seed, 4)), counts: counts}
					r.meddling = seed%2 == 1
					r.run()
				})
			}
			t.Logf("%d of %d files were exact", counts["exact"], counts["files"])
			require.Greater(t, 100*counts["exact"], leastExactPercent*counts["files"])
		})
	}
}
