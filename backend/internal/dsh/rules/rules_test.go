package rules_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/testkit/logscript"
	"dsh-keeper/backend/internal/wording"
)

func verdictOn(lines []string) (verdict rules.Verdict) {
	var judge rules.Judge
	for _, line := range lines {
		verdict.Add(judge.Add([]byte(line)))
	}
	verdict.Add(judge.End())
	return verdict
}

func each(t *testing.T, cases []ruleCase, try func(t *testing.T, c ruleCase, s *script)) {
	for _, c := range cases {
		for _, digit := range c.formats {
			t.Run(fmt.Sprintf("%s in format %c", c.name, digit), func(t *testing.T) {
				s := logscript.NewScript(t, int(digit-'0'))
				c.write(s)
				try(t, c, s)
			})
		}
	}
}

func TestASoundLogIsAcceptedWhereverItIsCutOff(t *testing.T) {
	each(t, sound, func(t *testing.T, _ ruleCase, s *script) {
		assert.Empty(t, verdictOn(s.Lines))
		for length := range s.Lines {
			unfinished := slices.DeleteFunc(verdictOn(s.Lines[:length]), func(breach rules.Breach) bool {
				// These three wait for a later event.
				return breach.Rule == rules.Seed || breach.Rule == rules.Delivery || breach.Rule == rules.Compaction && breach.Type == ""
			})
			assert.Empty(t, unfinished, "after %d lines", length)
		}
	})
}

func TestEachRuleRefusesInTheDSHThatHasIt(t *testing.T) {
	refuses := func(t *testing.T, c ruleCase, s *script) rules.Verdict {
		verdict := verdictOn(s.Lines)
		require.NotEmpty(t, verdict)
		assert.Equal(t, c.rule, verdict[0].Rule, "%+v", verdict)
		for _, language := range []string{wording.English, wording.Chinese} {
			assert.NotContains(t, verdict[0].Reason("log").In(language), "rule-")
		}
		return verdict
	}
	each(t, alwaysRefused, func(t *testing.T, c ruleCase, s *script) { assert.NotNil(t, refuses(t, c, s).First(false)) })
	each(t, refusedLater, func(t *testing.T, c ruleCase, s *script) {
		assert.Equal(t, s.Format == 4, refuses(t, c, s).First(false) != nil)
	})
	each(t, beyondRepair, func(t *testing.T, c ruleCase, s *script) { refuses(t, c, s) })
}

func repaired(t *testing.T, path string, upgraded bool) (*logrepair.Report, string) {
	report := logrepair.Examine(t.Context(), path, upgraded)
	require.Nil(t, report.Fatal)
	require.Nil(t, report.Unread)
	var text bytes.Buffer
	require.NoError(t, report.Write(t.Context(), &text, report.Header, false, true))
	return report, text.String()
}

func linesOf(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// promptsIn gives what people said.
func promptsIn(lines []string) (said []string) {
	for _, line := range lines {
		if input := event.InputOf(event.Type([]byte(line)), []byte(line)); input.Speaker == event.Human {
			said = append(said, input.Text())
		}
	}
	return said
}

func TestALateResultIsKeptInPlaceOfACloser(t *testing.T) {
	for format := range 5 {
		s := logscript.NewScript(t, format).Begin().Say("one").Reply("a", "b", "c").Call("a").Call("b").EndStep()
		s.Result("a").Set("sourceEventSeqs", []int{s.Last() - 3}).EndTurn().Result("b").Turns("two")
		report, text := repaired(t, s.Write(), true)
		assert.Empty(t, verdictOn(linesOf(text)), text)
		assert.Zero(t, report.Losses)
		assert.Equal(t, 3, strings.Count(text, "Done."))
		assert.Equal(t, 1, strings.Count(text, "interrupted-tool-result-"), "only c has no result")
	}
}

func TestEachBreachIsRepairedWithEveryPromptAndReplyKept(t *testing.T) {
	each(t, slices.Concat(alwaysRefused, refusedLater), func(t *testing.T, _ ruleCase, s *script) {
		report, text := repaired(t, s.Write(), true)
		require.Nil(t, report.Left)
		assert.Empty(t, verdictOn(linesOf(text)), text)
		if !strings.Contains(s.Lines[0], "sandboxMode") {
			assert.NotEmpty(t, report.Faults)
		}
		before := strings.Join(s.Lines, "\n")
		for _, said := range []string{`"text":"one"`, `"text":"two"`, `"text":"On it."`} {
			assert.GreaterOrEqual(t, strings.Count(text, said), strings.Count(before, said), said)
		}
		for _, prompt := range promptsIn(s.Lines) {
			assert.Contains(t, strings.Join(promptsIn(linesOf(text)), "\n"), prompt)
		}
		if report.Results == 0 {
			assert.Equal(t, strings.Count(before, "Done."), strings.Count(text, "Done."), "a result goes only if the report says so")
		}
	})
}

func TestARepairForDSH01FixesWhatItRefusesAndNothingElse(t *testing.T) {
	each(t, alwaysRefused, func(t *testing.T, _ ruleCase, s *script) {
		_, text := repaired(t, s.Write(), false)
		assert.Nil(t, verdictOn(linesOf(text)).First(false), text)
	})
	each(t, slices.Concat(sound, refusedLater), func(t *testing.T, c ruleCase, s *script) {
		if s.Format < 4 || c.rule == "" {
			path := s.Write()
			report, text := repaired(t, path, c.rule == "")
			original, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, string(original), text)
			assert.Empty(t, report.Faults)
		}
	})
}

func TestWhatCannotBeRepairedIsSaidToBeLeft(t *testing.T) {
	each(t, beyondRepair, func(t *testing.T, c ruleCase, s *script) {
		report := logrepair.Examine(t.Context(), s.Write(), true)
		require.NotNil(t, report.Left)
		assert.Equal(t, string(c.rule), report.Left.Cause.Code)
	})
}

func TestTheTypesOfDSH02AreKnown(t *testing.T) {
	for name := range strings.FieldsSeq(`action-cards/decision deliverables/presented feedback/message-put feedback/message-delete
		image/offload job/registered job/settled model/selection session-log-deepseek/delivery-accepted
		subagent/model-selection-policy team/mode`) {
		assert.True(t, rules.IsKnown(name), name)
	}
	assert.False(t, rules.IsKnown("acme/note"))
}

func TestABrokenLineOrNumberIsOneBreach(t *testing.T) {
	lines := logscript.NewScript(t, 4).Turns("one", "two").Lines
	for rule, spoilt := range map[rules.Rule][]string{
		rules.Numbering: slices.Delete(slices.Clone(lines), 3, 4),
		rules.Syntax:    slices.Replace(slices.Clone(lines), 3, 4, lines[3][:30]),
	} {
		verdict := verdictOn(spoilt)
		require.Len(t, verdict, 1)
		assert.Equal(t, []any{rule, 2}, []any{verdict[0].Rule, verdict[0].Seq})
	}
}

func TestALineOfCountlessBadValuesIsJudgedByItsFirst(t *testing.T) {
	s := logscript.NewScript(t, 0).Begin().Say("one").Raw("data.content", "["+strings.Repeat("1,", 200_000)+"1]")
	var judge rules.Judge
	for _, line := range s.Lines {
		assert.Less(t, len(judge.Add([]byte(line))), 200)
	}
	assert.NotEmpty(t, verdictOn(s.Lines))
}
