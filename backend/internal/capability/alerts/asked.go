package alerts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/secrets"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/lazy"
)

const (
	maxTargetRunes = 2000
	maxOptionRunes = 120
	// maxListed bounds both the questions and each one's options.
	maxListed = 12
)

var (
	// escalation is how DSH puts the model's reason for leaving the sandbox.
	escalation = lazy.Regexp(`(?s)^escalate sandbox to ([\w-]{1,40}): (.*)`)
	heading    = lazy.Regexp(`(?m)^[ \t]*#{1,6}[ \t]+(\S.*)`)
)

// Asked is what a wait asks. Its texts are masked and cut short, and have no control character but line breaks and tabs.
type Asked struct {
	// Target is an approval's command or paths, or else its tool's arguments. Access is the sandbox mode that it asks for.
	Target *string `json:"target"`
	Access *string `json:"access"`
	Reason *string `json:"reason"`

	Questions []AskedQuestion `json:"questions"`
	// Plan is a plan's title.
	Plan *string `json:"plan"`
}

// AskedQuestion is one question, with the labels of its options.
type AskedQuestion struct {
	Text    string   `json:"text"`
	Options []string `json:"options"`
}

func askedIn(event bridge.Event) *Asked {
	asked, arguments := &Asked{Questions: []AskedQuestion{}}, gjson.Parse(event.Arguments)
	masker := maskerOf(event)
	switch event.Kind {
	case Approval:
		target, reason := filecalls.Target(event.Tool, arguments), cmp.Or(event.Reason, arguments.Get("description").Str)
		if target == "" && len(arguments.Map()) > 0 {
			target = arguments.Raw
		}
		if parts := escalation().FindStringSubmatch(reason); parts != nil {
			asked.Access, reason = new(strings.Clone(parts[1])), parts[2]
		}
		asked.Target, asked.Reason = jsonx.OrNull(shown(masker, target, maxTargetRunes)), jsonx.OrNull(shown(masker, reason, maxMessageRunes))
	case Question:
		for _, question := range listed(arguments.Get("questions")) {
			options := jsonx.List(listed(question.Get("options")), func(option gjson.Result) string {
				return shown(masker, cmp.Or(option.Get("label").Str, option.Str), maxOptionRunes)
			})
			asked.Questions = append(asked.Questions, AskedQuestion{shown(masker, cmp.Or(question.Get("question").Str, question.Str), maxMessageRunes), options})
		}
	case PlanReview:
		title, _, _ := strings.Cut(strings.TrimSpace(arguments.Get("plan").Str), "\n")
		if parts := heading().FindStringSubmatch(arguments.Get("plan").Str); parts != nil {
			title = parts[1]
		}
		asked.Plan = jsonx.OrNull(shown(masker, title, maxMessageRunes))
	}
	return asked
}

// listed ends a list that is too long with an ellipsis.
func listed(list gjson.Result) []gjson.Result {
	all := list.Array()
	if len(all) > maxListed {
		return append(all[:maxListed], gjson.Result{Type: gjson.String, Str: "…"})
	}
	return all
}

// shown masks a text and cuts it short, and makes visible what could hide or reorder a part of a command.
func shown(masker *secrets.Masker, text string, maxRunes int) string {
	text = strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n")
	kept, more := len(text), ""
	for at := range text {
		if maxRunes--; maxRunes < 0 {
			kept, more = at, "…"
			break
		}
	}
	return strings.Clone(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, masker.MaskStart(text, kept))) + more
}

// maskerOf knows the secrets of all of an event, since a reason may repeat bare what the command has under its name.
func maskerOf(event bridge.Event) *secrets.Masker {
	var known secrets.Known
	for _, text := range []string{event.Arguments, event.Reason, event.Message} {
		known.Learn(text)
	}
	return known.Masker()
}

func (a *Asked) text() string {
	lines := []string{jsonx.OrZero(a.Target), jsonx.OrZero(a.Reason), jsonx.OrZero(a.Plan)}
	for _, question := range a.Questions {
		lines = append(lines, question.Text, strings.Join(question.Options, " / "))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
