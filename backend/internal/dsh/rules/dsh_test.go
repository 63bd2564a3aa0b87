package rules_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
)

func TestDSHsOwnFixturesAreSound(t *testing.T) {
	logs := 0
	require.NoError(t, filepath.WalkDir(dshtest.Shared(t, "samples"), func(path string, _ fs.DirEntry, err error) error {
		if sessionlog.HasLogSuffix(path) {
			logs++
			lines := logscript.Fixture(t, path)
			// Those of format 0 are DSH 0.1's, and not all of them would survive 0.2's migration unrepaired.
			assert.Nil(t, verdictOn(lines).First(gjson.Get(lines[0], "version").Int() > 0), path)
			s := logscript.NewScript(t, 0)
			s.Lines = lines
			report, text := repaired(t, s.Write(), true)
			assert.Zero(t, report.Losses, path)
			assert.Empty(t, verdictOn(linesOf(text)), path)
		}
		return err
	}))
	assert.Greater(t, logs, 10)
}

func realLogs(t *testing.T) (logs [][]string) {
	paths, err := filepath.Glob(filepath.Join(dshtest.Shared(t, "homes/dsh-0.1.0-rc.8/home/sessions"), "*", "*", "session.jsonl.zstd"))
	require.NoError(t, err)
	for _, path := range paths {
		var lines []string
		_, err := sessionlog.Scan(t.Context(), path, sessionlog.Cursor{}, func(line []byte) error {
			lines = append(lines, string(line))
			return nil
		})
		require.NoError(t, err)
		if len(lines) > 20 {
			logs = append(logs, lines)
		}
	}
	require.Greater(t, len(logs), 10)
	return logs
}

// pathsIn lists a line's values. It does not go far into lists, or into a tool's schema.
func pathsIn(value gjson.Result, prefix string) (paths []string) {
	for key, member := range value.ForEach {
		if !value.IsObject() && !value.IsArray() || key.Int() > 1 || key.Str == "tools" {
			continue
		}
		path := prefix + gjson.Escape(key.String())
		paths = append(append(paths, path), pathsIn(member, path+".")...)
	}
	return paths
}

// mutate changes one thing in a log's events, and says what.
func mutate(random *rand.Rand, original []string) (lines []string, what string) {
	lines = slices.Clone(original)
	at := 1 + random.IntN(len(lines)-1)
	// Chunks are most of a log, and the least of its rules.
	for tries := 0; tries < 3 && strings.Contains(gjson.Get(lines[at], "type").Str, "chunk"); tries++ {
		at = 1 + random.IntN(len(lines)-1)
	}
	paths := pathsIn(gjson.Parse(lines[at]), "")
	path := paths[random.IntN(len(paths))]
	switch choice := random.IntN(20); {
	case choice == 0:
		path, lines = "the line, twice", slices.Insert(lines, at, lines[at])
	case choice < 7:
		lines[at], _ = sjson.Delete(lines[at], path)
		path += " gone"
	case choice < 10:
		path = path[:strings.LastIndex(path, ".")+1] + []string{"extra", "surfaceOp", "ignorable", "sourceEventSeqs"}[random.IntN(4)]
		fallthrough
	default:
		values := []string{`""`, `"user"`, `"append"`, `0`, `3`, `-1`, `1.5`, `null`, `true`, `false`, `[]`, `[1]`, `{}`}
		value := values[random.IntN(len(values))]
		if changed, err := sjson.SetRaw(lines[at], path, value); err == nil {
			lines[at] = changed
		}
		path += " = " + value
	}
	return lines, fmt.Sprintf("line %d (%s): %s", at, gjson.Get(original[at], "type").Str, path)
}

// loads is the verdict on all that DSH 0.1 checks as it opens a log.
func loads(lines []string) bool {
	return !slices.ContainsFunc(verdictOn(lines), func(breach rules.Breach) bool {
		return breach.StopsLoading(false) || breach.Rule == rules.UnknownType && !breach.Migration
	})
}

func TestRealDSHAgreesOnMutatedLogsAndLoadsTheirRepairs(t *testing.T) {
	dshtest.Installed(t)
	logs, random, home := realLogs(t), rand.New(rand.NewPCG(13, 13)), layout.Home{Dir: t.TempDir()}
	type trial struct {
		what  string
		loads bool
	}
	var trials []trial
	store := func(lines []string, what string) string {
		id, s := fmt.Sprint("log-", len(trials)), logscript.NewScript(t, 0)
		s.Lines = slices.Clone(lines)
		s.Lines[0], _ = sjson.Set(s.Lines[0], "id", id)
		trials = append(trials, trial{what, loads(s.Lines)})
		return s.WriteIn(home.SessionFolder(gjson.Get(lines[0], "cwd").Str, id), true)
	}
	repairs := 0
	for range mutations {
		lines, what := mutate(random, logs[random.IntN(len(logs))])
		path := store(lines, what)
		if report := logrepair.Examine(t.Context(), path, true); !loads(lines) && report.Fatal == nil && report.Left == nil {
			_, text := repaired(t, path, true)
			require.Empty(t, verdictOn(linesOf(text)), what)
			store(linesOf(text), "the repair of "+what)
			repairs++
		}
	}
	refusals, refused := loaderRefusals(t, home.Sessions()), 0
	require.Len(t, refusals, len(trials))
	for at, each := range trials {
		why := refusals[fmt.Sprint("log-", at)]
		if assert.Equal(t, why == "", each.loads, "%s: %s", each.what, why); why != "" {
			refused++
		}
	}
	t.Logf("%d mutations, %d refused, %d repaired", mutations, refused, repairs)
	assert.Greater(t, min(refused, mutations-refused, repairs), mutations/5)
}

const mutations = 400

const loadAll = `
import { Context } from '@deepseek-ai/cordis'
import Sessions from '@deepseek-ai/dsh-session'
import Store from '@deepseek-ai/dsh-session-persistence-jsonl'
const context = new Context()
await context.plugin(Sessions)
await context.plugin(Store, { root: process.argv[1] })
const refusals = {}
for (const { id } of await context.sessionPersistence.list()) {
  refusals[id] = await context.sessionPersistence.inspect(id).then(() => '', String)
}
process.stdout.write(JSON.stringify(refusals), () => process.exit())
`

// loaderRefusals runs DSH's own loader, and nothing else of DSH, on every log in a sessions folder. It gives the error for
// each id, which is empty for a log that loads.
func loaderRefusals(t testing.TB, sessions string) (byID map[string]string) {
	t.Helper()
	node, install := dshtest.Installed(t)
	command := exec.CommandContext(t.Context(), node, "--input-type=module", "--eval", loadAll, sessions)
	var problems strings.Builder
	command.Dir, command.Stderr = install, &problems
	output, err := command.Output()
	require.NoError(t, err, problems.String())
	require.NoError(t, json.Unmarshal(output, &byID))
	return byID
}
