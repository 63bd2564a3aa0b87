package rules

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
)

// The formats in which something changed.
const (
	// From streamFormat on, a reply holds its chunks, and a marked event ends what a fork inherited.
	streamFormat = 2
	// From systemFormat on, the system prompt is a message.
	systemFormat = 3
	// From currentFormat on, a plugin is a source kind of its own, and a tool result has no wrapping block.
	currentFormat = 4
)

// eventType is what the rules know of a type.
type eventType struct {
	name string
	// first and last are the formats that have it.
	first, last int
	// payload is what migration demands of its data up to format 2.
	payload shape
	// check reports breaches, and follow takes the event in whatever they were. Either may be nil.
	check, follow       func(*Judge)
	isMessage, isInStep bool
	isChunk, isPacked   bool
}

var eventTypes = map[string]*eventType{}

// The table is filled here because its functions lead back to it.
func init() {
	for _, group := range []struct {
		first, last int
		names       string
	}{
		{0, 1, `assistant/chunk text-chunks reasoning-chunks tool-call-chunks`},
		{0, 2, `tool/code-dispatch tool/code-dispatch-start`},
		{0, 4, `turn/start turn/end step/start step/end user/message assistant/message tool/call tool/result
			request/header request/context llm/retry llm/retry-started web/deepseek-search-llm-request
			session/title session/title-llm-request session/end-seed session-log-deepseek/delivery-accepted
			agent/inbox/spliced agent-preset/selected model/selection
			approval/asked approval/decided approval/policy permission/preset sandbox/mode plan/mode
			compaction/start compaction/summary compaction/prune compaction/end command/run command/done
			hook/invoked hook/result feedback/record goal/change schedule/change todo/write
			team/member team/task team/message/queued team/message/delivered
			subagent/descriptor subagent/model-selection-policy
			tool-workflow/run-start tool-workflow/run-end tool-workflow/agent-start tool-workflow/agent-end`},
		{2, 4, `assistant/attempt feedback/message-put feedback/message-delete`},
		{3, 4, `system/message tool/ptc-dispatch tool/ptc-dispatch-start image/offload subagent/catalog
			deliverables/presented workspace/changes`},
		{4, 4, `developer/message action-cards/decision job/registered job/settled team/mode
			working-directory/change workspace-root/change`},
	} {
		for name := range strings.FieldsSeq(group.names) {
			eventTypes[name] = &eventType{name: name, first: group.first, last: group.last, payload: payloads[name]}
			eventTypes[name].isChunk, eventTypes[name].isPacked = group.last < streamFormat, event.IsPacked(name)
		}
	}
	for _, group := range []struct {
		names         string
		check, follow func(*Judge)
	}{
		{"turn/start", (*Judge).checkTurnStart, (*Judge).startTurn},
		{"turn/end", (*Judge).checkTurnEnd, (*Judge).endTurn},
		{"step/start", (*Judge).checkStepStart, (*Judge).startStep},
		{"step/end", (*Judge).checkStepEnd, (*Judge).endStep},
		{"assistant/chunk text-chunks reasoning-chunks tool-call-chunks", (*Judge).checkChunk, (*Judge).addChunk},
		{"assistant/attempt", (*Judge).checkAttempt, nil},
		{"user/message", (*Judge).checkInput, (*Judge).addInput},
		{"system/message", (*Judge).checkSystemMessage, nil},
		{"developer/message", (*Judge).checkDeveloperMessage, nil},
		{"assistant/message", (*Judge).checkReply, (*Judge).addReply},
		{"tool/call", (*Judge).checkCall, (*Judge).startCall},
		{"tool/result", (*Judge).checkResult, (*Judge).answerCall},
		{"tool/code-dispatch-start tool/ptc-dispatch-start", (*Judge).checkNestedStart, (*Judge).startNested},
		{"tool/code-dispatch tool/ptc-dispatch", (*Judge).checkNestedEnd, (*Judge).endNested},
		{"request/header", (*Judge).checkRequest, (*Judge).addRequest},
		{"request/context", (*Judge).checkRequestContext, nil},
		{"llm/retry", (*Judge).checkRetry, (*Judge).addRetry},
		{"llm/retry-started", (*Judge).checkRetryStart, (*Judge).startRetry},
		{"session/title", (*Judge).checkTitle, nil},
		{"session/title-llm-request", (*Judge).checkTitleRequest, nil},
		{"command/run", (*Judge).checkCommandRun, (*Judge).runCommand},
		{"command/done", (*Judge).checkCommandDone, (*Judge).endCommand},
		{"compaction/start", (*Judge).checkCompactionStart, (*Judge).startCompaction},
		{"compaction/summary", (*Judge).checkSummary, (*Judge).addSummary},
		{"compaction/prune", (*Judge).checkShadowed, nil},
		{"compaction/end", (*Judge).checkCompactionEnd, (*Judge).endCompaction},
		{"image/offload", (*Judge).checkOffload, nil},
		{"agent/inbox/spliced", (*Judge).checkSplice, (*Judge).addSplice},
		{"session/end-seed", (*Judge).checkEndSeed, (*Judge).endSeed},
		{"session-log-deepseek/delivery-accepted", (*Judge).checkDelivery, nil},
		{"subagent/catalog", (*Judge).checkCatalog, (*Judge).addChild},
		{"subagent/descriptor", (*Judge).checkDescriptor, nil},
	} {
		for name := range strings.FieldsSeq(group.names) {
			eventTypes[name].check, eventTypes[name].follow = group.check, group.follow
		}
	}
	for name := range strings.FieldsSeq(`llm/retry llm/retry-started request/context session/title-llm-request
		web/deepseek-search-llm-request hook/invoked hook/result command/run command/done tool/code-dispatch tool/code-dispatch-start`) {
		eventTypes[name].payload = discardable(payloads[name])
	}
	for name := range strings.FieldsSeq("user/message assistant/message tool/result system/message developer/message") {
		eventTypes[name].isMessage = true
	}
	for name := range strings.FieldsSeq(`step/start step/end system/message developer/message assistant/message assistant/attempt
		assistant/chunk text-chunks reasoning-chunks tool-call-chunks tool/call tool/result`) {
		eventTypes[name].isInStep = true
	}
}

// IsKnown says whether some format has events of this type.
func IsKnown(name string) bool { return eventTypes[name] != nil || formerNames[name] != "" }

// IsMessage says that a line of this type takes a place among the messages that the model sees.
// So does one of a later DSH's type that asks for a place.
func IsMessage(name string, line []byte) bool {
	if known := eventTypes[cmp.Or(formerNames[name], name)]; known != nil {
		return known.isMessage
	}
	return gjson.GetBytes(line, "surfaceOp").Exists() && !gjson.GetBytes(line, "ignorable").Exists()
}

// IsInStep says that events of this type lie in a step, or bound one.
func IsInStep(name string) bool { return eventTypes[name] != nil && eventTypes[name].isInStep }

// checkUnknown lets a later DSH add types to the current format. The older formats are closed, and a type under a
// plugin's prefix is never DSH's own.
func (j *Judge) checkUnknown() {
	name, ignorable := j.event.get("type"), j.event.get("ignorable")
	switch mark := set(ignorable, true); {
	case j.format == 0 && (name.is("request/header-delta") || name.is("mode/set")):
		j.breach(Field, name, noFix)
	case j.format < systemFormat:
		if !ignorable.isTrue() {
			j.breach(UnknownType, name, mark)
		}
		j.strictBreach(UnknownType, name, discard)
	case ignorable.isTrue():
	case j.format < currentFormat, strings.HasPrefix(name.text(), "plugin:"), strings.HasPrefix(name.text(), "tool/code-dispatch"):
		j.breach(UnknownType, name, mark)
	}
}
