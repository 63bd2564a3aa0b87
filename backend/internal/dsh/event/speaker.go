package event

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Speaker says who is behind a message in the user's name.
type Speaker uint8

// The speakers.
const (
	// Nobody spoke in a line that is no such message.
	Nobody Speaker = iota
	// Human is a person: in DSH's page, through a chat channel, or with a late answer to a question.
	Human
	// Automated is a prompt that nobody typed just then: a schedule's, a webhook's, a goal's or another agent's.
	Automated
	// Context is what DSH or a plugin tells the model beside the prompts.
	Context
)

// The producers that mean more than their speaker.
const (
	// User is DSH's own input box.
	User       = "user"
	lateAnswer = "user-question-reply"
	goal       = "goal"
	schedule   = "schedule"
)

// speakers has DSH's own producers, under their names in every format. One that always gives a form of contextForms
// need not be here.
var speakers = func() map[string]Speaker {
	known := map[string]Speaker{}
	for speaker, producers := range map[Speaker]string{
		Human:     `user user-question-reply im`,
		Automated: `schedule webhook goal agent-message team-message coordinator`,
		Context: `model tool system-prompt @deepseek-ai/dsh-system-prompt runtime-context time-context tmux-context
			agent-instructions session-reference skill-catalog skill-invocation plan-mode working-directory model-selection
			compact compact-checkpoint compact-basic dsh-compaction-basic tools-code-mode tools-ptc ptc-mode
			subagent-report subagent-settled user-approval repeat-tool-reminder tool-cordis cordis-host-runner tool-goal
			tool-jobs hooks-codex hooks-claude-code dsh-session-title-llm action-cards`,
	} {
		for producer := range strings.FieldsSeq(producers) {
			known[producer] = speaker
		}
	}
	return known
}()

// contextForms are the forms by which any producer declares context. The only other form, relay, passes words on.
var contextForms = map[string]bool{"instructions": true, "catalog": true, "snapshot": true, "notice": true, "recall": true}

// SpeakerOf says who speaks in a message with this source, as far as the source alone shows.
func SpeakerOf(source []byte) Speaker {
	_, speaker, _ := identify(gjson.ParseBytes(source))
	return speaker
}

// identify reads a message's source. Chat channels invent their kinds, so an unknown kind is a person's unless it
// declares context. Under a plugin's name both are common, and the source alone leaves it unclear.
func identify(source gjson.Result) (producer string, speaker Speaker, unclear bool) {
	producer, isPlugin := strings.CutPrefix(source.Get("kind").Str, "plugin:")
	if producer == "plugin" {
		producer, isPlugin = source.Get("plugin").Str, true
	}
	producer = strings.Clone(producer)
	if speaker, known := speakers[producer]; known {
		return producer, speaker, false
	}
	switch form := source.Get("form").Str; {
	case contextForms[form]:
		return producer, Context, false
	case isPlugin && form != "relay":
		return producer, Context, true
	}
	return producer, Human, false
}
