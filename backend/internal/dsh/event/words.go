package event

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Text gives the message's words. A late answer, a goal's round and a reminder wrap them in JSON and in directions
// for the model, which are left out. A wrapping that is not known stays whole.
func (i Input) Text() string {
	whole := Text(i.Content, "\n\n")
	switch i.Producer {
	case lateAnswer:
		return cmp.Or(answersIn(gjson.Parse(whole)), whole)
	case goal:
		return cmp.Or(labelled(whole, "Objective").Str, whole)
	case schedule:
		var prompts []string
		for _, prompt := range labelled(whole, "reminders_json").Get("#.reminder_prompt").Array() {
			prompts = append(prompts, prompt.Str)
		}
		return cmp.Or(labelled(whole, "reminder_prompt_json").Str, strings.Join(prompts, "\n\n"), whole)
	}
	return whole
}

// labelled gives the JSON that follows a label on a line of its own.
func labelled(whole, label string) gjson.Result {
	_, rest, _ := strings.Cut(whole, "\n"+label+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return gjson.Parse(value)
}

// answersIn gives each answer under its question, without which a "Yes" says nothing.
func answersIn(reply gjson.Result) string {
	questions := map[string]string{}
	for _, question := range reply.Get("questions").Array() {
		questions[question.Get("id").Str] = question.Get("question").Str
	}
	var paragraphs []string
	for _, answer := range reply.Get("answers").Array() {
		var said []string
		for _, choice := range append(answer.Get("selected").Array(), answer.Get("custom")) {
			if strings.TrimSpace(choice.Str) != "" {
				said = append(said, choice.Str)
			}
		}
		if len(said) > 0 {
			paragraphs = append(paragraphs, strings.TrimSpace(questions[answer.Get("id").Str]+"\n→ "+strings.Join(said, "; ")))
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
