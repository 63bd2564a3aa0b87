package rules_test

import (
	"fmt"

	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/testkit/logscript"
)

type (
	script = logscript.Script
	object = logscript.Object
)

const (
	dshWords = "The tool call was interrupted before the Harness recorded it as started. Retry it if it is still needed."
	delivery = "session-log-deepseek/delivery-accepted"
)

// ruleCase is a log that differs from a sound one in one thing. With no rule, it is sound all the same.
type ruleCase struct {
	name string
	// formats lists those that it is tried in, as digits.
	formats string
	rule    rules.Rule
	write   func(s *script)
}

const all = "01234"

// withRetry has a step in which a request failed once.
func withRetry(s *script) *script { return retry(s.Begin().Say("one").Request(), 1) }

func retry(s *script, attempt int) *script {
	return s.Event("llm/retry", `{"retryId":"r","turn":1,"step":1,"provider":"mock","mode":"always","policyKey":"p","retry":%d,"delayMs":5,`+
		`"failure":{"message":"Busy.","code":"RATE_LIMIT"}}`, attempt)
}

func retryStarted(s *script) *script {
	return s.Event("llm/retry-started", `{"retryId":"r","turn":1,"step":1,"retry":1}`)
}

func nested(s *script, end bool, id, parent string) *script {
	kind, rest := "tool/ptc-dispatch", ""
	if s.Format < 3 {
		kind = "tool/code-dispatch"
	}
	if end {
		rest = `,"isError":false,"content":[]`
	} else {
		kind += "-start"
	}
	return s.Event(kind, `{"rootCallId":"root","parentCallId":%q,"subCallId":%q,"name":"read","arguments":{"a":1,"b":"x"}%s}`, parent, id, rest)
}

func title(s *script, source string, seqs ...int) *script {
	return s.Event("session/title", `{"title":"Named","source":{"kind":%q}}`, source).Set("data.messageSeqs", append([]int{}, seqs...))
}

func titleRequest(s *script, seqs ...int) *script {
	message := logscript.Input("Name this.", s.Source("dsh-session-title-llm", "dsh-session-title-llm"))
	return s.Event("session/title-llm-request", `{"titleProvider":"llm","route":{"provider":"mock","model":"small"},"system":"","maxTokens":9}`).
		Set("data.messages", []object{message}).Set("data.messageSeqs", append([]int{}, seqs...))
}

func command(s *script) *script {
	return s.Event("command/run", `{"commandId":"c","name":"compact","source":{"kind":"user"}}`)
}

func done(s *script) *script { return s.Event("command/done", `{"commandId":"c","kind":"success"}`) }

func splice(s *script, start int, texts ...string) *script {
	inserted := []object{}
	for _, text := range texts {
		inserted = append(inserted, logscript.Input(text, object{"kind": "user"}))
	}
	return s.Event("agent/inbox/spliced", `{"target":"next-turn","start":%d}`, start).Set("data.inserted", inserted)
}

func child(s *script) *script {
	return s.Event("subagent/catalog", `{"version":0,"childId":"kid","childCreatedAt":1,"mode":"one-shot"}`)
}

func delivered(s *script, id string) *script {
	if s.Event(delivery, `{"sessionId":%q,"throughSeq":%d}`, id, s.Last()); s.Format > 0 {
		s.Set("data.sessionFormatVersion", s.Format)
	}
	return s
}

func cut(s *script) *script { return s.Event("session/end-seed", `{"inherited":true}`) }

func addTool(s *script, name string) *script {
	s.Begin().Request().Raw("data.header.tools", `[{"name":"grep","description":"Finds.","parameters":{}}]`)
	added := s.InStep("developer", object{"kind": "tools"}, object{"type": "tool-addition", "toolName": name})
	return s.Append("developer/message", added).Set("data.headerSeq", s.Last()-1)
}

func withImage(s *script) *script {
	return s.Begin().Say("one").Raw("data.content.-1",
		`{"type":"image","attachment":{"attachmentId":"sha256:0","mediaType":"image/png","bytes":1,"width":1,"height":1}}`)
}

func offload(s *script, seq, index int) *script {
	return s.Event("image/offload", `{"targets":[{"seq":%d,"imageIndexes":[%d]}]}`, seq, index)
}

func marker(s *script) *script {
	s.Turns("one")
	first := len(s.Nodes)
	s.Turns("two")
	return s.Replace("user/message", logscript.Input("rewind-1", s.Source("plugin:rewind", "rewind")), s.Nodes[first], s.Nodes[len(s.Nodes)-1])
}

// shortened replaces a result as pruning does.
func shortened(s *script) *script {
	s.Begin().Say("one").Reply("call").Call("call").Result("call").Set("data.message.id", "result")
	return s.Replace("tool/result", s.Outcome("call", "Cut.", false), s.Last(), s.Last()).Set("data.message.id", "result")
}

func forkCloser(s *script, suffix int) *script {
	cut(s.Set("isSeeded", true).Begin().Reply("call")).NotStarted("call", "This branch never ran it.")
	return s.Set("data.message.id", fmt.Sprint("forked-tool-result-call-", s.Last()+suffix))
}

func answerPath(s *script) string {
	if s.Format < 4 {
		return "data.message.content.0"
	}
	return "data.message"
}

// alwaysRefused are the logs that every DSH refuses or sticks on.
var alwaysRefused = []ruleCase{
	{"a retired header key", all, rules.Header, func(s *script) { s.Set("sandboxMode", "x").Turns("one") }},
	{"a header with no depth", all, rules.Header, func(s *script) { s.Without("delegationDepth").Turns("one") }},
	{"a header with no isSeeded", "234", rules.Header, func(s *script) { s.Without("isSeeded").Turns("one") }},
	{"seeded with no cut", "234", rules.Seed, func(s *script) { s.Set("isSeeded", true).Turns("one") }},
	{"a cut though not seeded", "234", rules.Seed, func(s *script) { cut(s.Turns("one")) }},
	{"an unknown key in the envelope", all, rules.Field, func(s *script) { s.Turns("one").Set("by", "me") }},
	{"ignorable that is false", all, rules.Field, func(s *script) { s.Turns("one").Set("ignorable", false) }},
	{"a place for what is no message", all, rules.Field, func(s *script) { s.Turns("one").Set("surfaceOp", "append") }},
	{"a plugin's event", "0123", rules.UnknownType, func(s *script) { s.Turns("one").Event("acme/note", `{}`).Turns("two") }},
	{"an event under a plugin's prefix", "4", rules.UnknownType, func(s *script) { s.Turns("one").Event("plugin:acme/note", `{}`) }},
	{"a retired type", "34", rules.UnknownType, func(s *script) { s.Begin().Event("tool/code-dispatch", `{}`) }},

	{"an injected message with no id", all, rules.Message, func(s *script) { s.Begin().Say("one").Without("data.id") }},
	{"a message with no role", all, rules.Message, func(s *script) { s.Begin().Say("one").Without("data.role") }},
	{"a message with no source", all, rules.Message, func(s *script) { s.Begin().Say("one").Without("data.source") }},
	{"a source that is a string", all, rules.Message, func(s *script) { s.Begin().Say("one").Set("data.source", "acme") }},
	{"content that is a string", all, rules.Message, func(s *script) { s.Begin().Say("one").Set("data.content", "one") }},
	{"a message with no place", all, rules.Message, func(s *script) { s.Begin().Say("one").Without("surfaceOp") }},
	{"the kind plugin", "4", rules.Message, func(s *script) { s.Begin().Say("one").Raw("data.source", `{"kind":"plugin","plugin":"acme"}`) }},
	{"a reply with no model", all, rules.Message, func(s *script) { s.Begin().Request().Reply().Without("data.message.source.model") }},
	{"a reply with no stream", "234", rules.Message, func(s *script) { s.Begin().Reply().Without("data.stream") }},
	{"a result that names two calls", all, rules.Message, func(s *script) {
		s.Begin().Reply("a").Call("a").Result("a").Set(answerPath(s)+".toolCallId", "b")
	}},
	{"a result with no wrapping block", "0123", rules.Message, func(s *script) {
		s.Begin().Reply("a").Call("a").Result("a").Raw("data.message.content", `[{"type":"text","text":"Done."}]`)
	}},
	{"an empty call id", all, rules.Call, func(s *script) { s.Begin().Say("one").Reply("").Call("").Result("").EndStep().EndTurn() }},
	{"a request with no model", all, rules.Field, func(s *script) { s.Begin().Request().Request().Without("data.header.config.model") }},
	{"a default that has no value", all, rules.Field, func(s *script) { s.Begin().Request().Raw("data.header.adapterDefaults", `{"maxTokens":true}`) }},
	{"a packed row with too few gaps", "01", rules.Field, func(s *script) { s.Begin().Chunks().Raw("data.dt", `[0]`) }},
	{"a turn's end with a key of its own", "0", rules.Field, func(s *script) { s.Turns("one").Set("data.reason.by", "me") }},

	{"a source that is later", all, rules.Sources, func(s *script) { s.Begin().Say("one").Set("sourceEventSeqs", []int{0, 99}) }},
	{"a source twice", all, rules.Sources, func(s *script) { s.Begin().Say("one").Set("sourceEventSeqs", []int{0, 0}) }},
	{"no sources in a list", all, rules.Sources, func(s *script) { s.Begin().Say("one").Set("sourceEventSeqs", []int{}) }},
	{"a reply that cites", "234", rules.Sources, func(s *script) { s.Begin().Reply().Set("sourceEventSeqs", []int{0}) }},
	{"a marker that cites too little", all, rules.Replacement, func(s *script) { marker(s).Without("sourceEventSeqs.1") }},
	{"a marker with a key too many", all, rules.Replacement, func(s *script) { marker(s).Set("surfaceOp.why", 1) }},
	{"a marker whose end the model does not see", all, rules.Replacement, func(s *script) {
		_, end := s.SpanKeys()
		marker(s).Set("surfaceOp."+end, s.Last()-1)
	}},
	{"a marker over the system prompt", "34", rules.Replacement, func(s *script) {
		s.Turns("one").Replace("user/message", logscript.Input("rewind-1", object{"kind": "user"}), s.Nodes[0], s.Nodes[len(s.Nodes)-1])
	}},
	{"a shorter result that changes more than its content", all, rules.Replacement, func(s *script) { shortened(s).Set("data.meta", 1) }},
	{"an empty marker", all, rules.Marker, func(s *script) { marker(s).Set("data.content", []int{}) }},
	{"a reply as a marker", all, rules.Marker, func(s *script) {
		s.Turns("one").Replace("assistant/message", s.Answer(), s.Nodes[len(s.Nodes)-4], s.Nodes[len(s.Nodes)-1]).Set("data.message.content", []int{})
	}},
	{"a result whose call a marker hides", all, rules.Orphan, func(s *script) {
		s.Begin().Say("one").Reply("a").Call("a")
		s.Replace("user/message", logscript.Input("rewind-1", object{"kind": "user"}), s.Last()-2, s.Last()-1).Result("a")
	}},

	{"a splice past the queue's end", all, rules.Inbox, func(s *script) { splice(s, 1, "one") }},
	{"a splice that takes too much", all, rules.Inbox, func(s *script) { splice(splice(s, 0, "one"), 0).Set("data.removedCount", 2) }},
	{"a message queued twice", all, rules.Inbox, func(s *script) { splice(splice(s, 0, "one"), 1, "one") }},
	{"a fork's closer with another number", "4", rules.Closer, func(s *script) { forkCloser(s, 1) }},
	{"a tool that the cited header lacks", "4", rules.ToolChange, func(s *script) { addTool(s, "grep").Set("data.headerSeq", 0) }},
	{"a tool defined in the message", "4", rules.ToolChange, func(s *script) { addTool(s, "grep").Raw("data.message.content.0.tool", `{}`) }},
	{"a header cited for no tool", "4", rules.ToolChange, func(s *script) { addTool(s, "grep").Set("data.message.content.0.type", "tool-removal") }},
}

// refusedLater are the logs that DSH 0.2 refuses, and that in an older format DSH 0.1 does not.
var refusedLater = []ruleCase{
	{"an unknown header key", all, rules.Header, func(s *script) { s.Set("owner", "me").Turns("one") }},
	{"a seed longer than the log", "01", rules.Seed, func(s *script) { s.Set("seedLength", 99).Turns("one") }},
	{"a plugin's ignorable event", "012", rules.UnknownType, func(s *script) { s.Turns("one").Event("acme/note", `{}`).Set("ignorable", true).Turns("two") }},

	{"a reused turn number", all, rules.Turn, func(s *script) {
		s.Turns("one", "two").Turn--
		s.Turns("three", "four")
	}},
	{"a skipped turn number", all, rules.Turn, func(s *script) { s.Turn++; s.Turns("one") }},
	{"a turn in a turn", all, rules.Turn, func(s *script) { s.Begin().Say("one").Reply("a").Turns("two") }},
	{"the end of no turn", all, rules.Turn, func(s *script) { s.Turns("one").EndTurn() }},
	{"a turn left open before a queued one", "4", rules.Turn, func(s *script) { splice(s.Begin().Reply().EndStep(), 0, "two").Turns("two") }},
	{"a request between turns", all, rules.Turn, func(s *script) { s.Turns("one").Request().Turns("two") }},
	{"a request after the last turn", all, rules.Turn, func(s *script) { s.Turns("one").Event("request/context", `{"provider":"mock","model":"small"}`) }},
	{"a turn that ends in a step", all, rules.Step, func(s *script) { s.Begin().Say("one").EndTurn() }},
	{"a step in no turn", all, rules.Step, func(s *script) { s.Turns("one").StartStep().Reply() }},
	{"a skipped step", all, rules.Step, func(s *script) { s.StartTurn().Step++; s.StartStep().Reply().EndStep() }},
	{"a step that ends twice", all, rules.Step, func(s *script) { s.Begin().EndStep().EndStep() }},
	{"a reply in no step", all, rules.Step, func(s *script) { s.Begin().Say("one").EndStep().Reply().EndTurn() }},
	{"a reply of another step", all, rules.Step, func(s *script) { s.Begin().Reply().Set("data.step", 2) }},
	{"an attempt in no step", "234", rules.Step, func(s *script) { s.StartTurn().Event("assistant/attempt", `{"turn":1,"step":1,"stream":[]}`) }},
	{"a system message in no step", "34", rules.Step, func(s *script) { s.Turns("one").System() }},
	{"a system message after other messages alone", "34", rules.SystemHead, func(s *script) { s.StartTurn().StartStep().Say("one").System() }},
	{"a plugin's system message", "34", rules.Message, func(s *script) { s.Begin().System().Set("data.message.source", s.Source("plugin:acme", "acme")) }},
	{"two sections on one block", "34", rules.Message, func(s *script) {
		s.Begin().Raw("data.message.source.sections", `[{"name":"a","state":"active","order":1,"contentIndex":0},{"name":"b","state":"retired","noticeIndex":[0]}]`)
	}},
	{"a message before the first step", "012", rules.Early, func(s *script) { title(s.StartTurn().Say("one"), "fallback", 1).StartStep().End() }},
	{"a message and no step at all", "012", rules.Early, func(s *script) { s.Say("one") }},
	{"a new system prompt between steps", "012", rules.Early, func(s *script) { s.StartTurn().Request().Set("data.header.system", "Be brief.").StartStep() }},

	{"a reply that cites no chunks", "01", rules.Chunks, func(s *script) { s.Begin().Chunks().Reply() }},
	{"a reply that cites some chunks", "01", rules.Chunks, func(s *script) { s.Begin().Chunks().Reply().Raw("sourceEventSeqs", `[2,3]`) }},
	{"a reply that cites a failed try too", "01", rules.Chunks, func(s *script) {
		retry(s.Begin().Request().Chunks(), 1).Chunks().Reply().Raw("sourceEventSeqs", `[3,4,5,7,8,9]`)
	}},
	{"a message that cites a chunk", "01", rules.Sources, func(s *script) { s.Begin().Chunks().Say("one").Raw("sourceEventSeqs", `[1,2]`) }},

	{"a call id twice in a reply", all, rules.Call, func(s *script) {
		s.Begin().Reply("a", "a").Call("a").Call("a").Result("a").Set("sourceEventSeqs", []int{s.Last() - 2})
		s.Result("a").Set("sourceEventSeqs", []int{s.Last() - 2}).EndStep()
	}},
	{"a call that no reply made", all, rules.Call, func(s *script) { s.Begin().Reply().Call("a") }},
	{"a call that starts twice", all, rules.Call, func(s *script) { s.Begin().Reply("a").Call("a").Call("a") }},
	{"a call with other arguments", all, rules.Call, func(s *script) { s.Begin().Reply("a").Call("a").Set("data.arguments", "[]") }},
	{"a real result of a call that never began", all, rules.Call, func(s *script) { s.Begin().Reply("a").Result("a").EndStep() }},
	{"a result after its turn", all, rules.Unanswered, func(s *script) {
		s.Begin().Say("one").Reply("a").Call("a").EndStep().EndTurn().Result("a").Turns("two")
	}},
	{"a chat channel's own kind", "012", rules.Message, func(s *script) {
		s.Begin().Say("one").UseTool().Say("two").Raw("data.source", `{"kind":"telegram","chatId":7}`).End()
	}},
	{"an unanswered call", all, rules.Unanswered, func(s *script) { s.Begin().Say("one").Reply("a", "b").Call("a").EndStep().EndTurn().Turns("two") }},
	{"a stray result that a marker hides", all, rules.StrayResult, func(s *script) {
		s.Begin().Say("one").Result("a").Replace("user/message", logscript.Input("rewind-orphan-3", object{"kind": "user"}), s.Last(), s.Last()).End()
	}},
	{"a closer in other words", all, rules.Closer, func(s *script) { s.Begin().Reply("a").NotStarted("a", "DSH stopped before this tool call began.") }},
	{"a closer with another id", all, rules.Closer, func(s *script) {
		s.Begin().Reply("a").NotStarted("a", dshWords).Set("data.message.id", "interrupted-tool-result-a-01")
	}},
	{"a closer that cites", all, rules.Closer, func(s *script) { s.Begin().Reply("a").NotStarted("a", dshWords).Set("sourceEventSeqs", []int{0}) }},
	{"an error that is no error", all, rules.Message, func(s *script) {
		s.Begin().Reply("a").Call("a").Result("a").Raw("data.error", `{"name":"E","code":"E"}`)
	}},
	{"a result inside a message", "34", rules.Message, func(s *script) {
		s.Begin().Say("one").Raw("data.content.-1", `{"type":"tool-result","toolCallId":"a","content":[]}`)
	}},
	{"a nested call between turns", all, rules.Turn, func(s *script) { nested(s, false, "a", "root") }},
	{"a nested call that never began", all, rules.NestedCall, func(s *script) { nested(s.Begin(), true, "a", "root") }},
	{"a nested call that starts twice", all, rules.NestedCall, func(s *script) { nested(nested(s.Begin(), false, "a", "root"), false, "a", "root") }},
	{"a nested call that ends twice", all, rules.NestedCall, func(s *script) {
		nested(nested(nested(s.Begin(), false, "a", "root"), true, "a", "root"), true, "a", "root")
	}},
	{"a nested call under no parent", all, rules.NestedCall, func(s *script) { nested(s.Begin(), false, "a", "b") }},
	{"a nested call that changes", all, rules.NestedCall, func(s *script) {
		nested(nested(s.Begin(), false, "a", "root"), true, "a", "root").Set("data.arguments.a", 2)
	}},

	{"a request for an unknown reason", all, rules.Field, func(s *script) { s.Begin().Request().Set("data.reason", "whim") }},
	{"a request with no tools in its list", "34", rules.Field, func(s *script) { s.Begin().Request().Raw("data.header.tools", `[]`) }},
	{"a request that holds the system prompt", "34", rules.Field, func(s *script) { s.Begin().Request().Set("data.header.system", "") }},
	{"a deferred tool before its time", "0123", rules.Field, func(s *script) {
		s.Begin().Request().Raw("data.header.tools", `[{"name":"a","description":"","parameters":{},"deferLoading":true}]`)
	}},
	{"a retry of another provider", all, rules.Retry, func(s *script) { withRetry(s).Set("data.provider", "other") }},
	{"a retry of another step", all, rules.Retry, func(s *script) { withRetry(s).Set("data.step", 2) }},
	{"a skipped retry", all, rules.Retry, func(s *script) { retry(withRetry(s), 3) }},
	{"a retry under a new id", all, rules.Retry, func(s *script) { retry(withRetry(s), 2).Set("data.retryId", "new") }},
	{"one id for two policies", all, rules.Retry, func(s *script) { retry(withRetry(s), 1).Set("data.policyKey", "other") }},
	{"a retry that was never planned", all, rules.Retry, func(s *script) { retryStarted(s.Begin()) }},
	{"a retry that starts twice", all, rules.Retry, func(s *script) { retryStarted(retryStarted(withRetry(s))) }},

	{"a title that cites no prompt", all, rules.Title, func(s *script) { title(s.Begin().Say("one"), "fallback", 0) }},
	{"a title that cites one twice", all, rules.Title, func(s *script) { title(s.Begin().Say("one"), "fallback", s.Last(), s.Last()) }},
	{"a title from nothing", all, rules.Title, func(s *script) { title(s, "fallback") }},
	{"the user's title that cites", all, rules.Title, func(s *script) { title(s.Begin().Say("one"), "user", s.Last()) }},
	{"a title request from nothing", all, rules.Title, func(s *script) { titleRequest(s.Begin().Say("one")) }},
	{"a command that never ran", all, rules.Command, func(s *script) { done(s) }},
	{"a command id twice", all, rules.Command, func(s *script) { command(command(s)) }},
	{"a command that cites a command", all, rules.Command, func(s *script) { done(command(s)).Set("data.sourceEventSeq", 0) }},
	{"a failed command that cites", all, rules.Command, func(s *script) { done(command(s.Turns("one"))).Set("data.sourceEventSeq", 0).Set("data.kind", "error") }},

	{"a compaction in a compaction", all, rules.Compaction, func(s *script) { s.Turns("one").StartCompaction().Compact() }},
	{"a turn in a compaction", all, rules.Compaction, func(s *script) { s.Turns("one").StartCompaction().Turns("two") }},
	{"a compaction that ends after a turn", all, rules.Compaction, func(s *script) { s.Turns("one").StartCompaction().Turns("two").Summary().Checkpoint().EndCompaction() }},
	{"a compaction that names no turn in one", all, rules.Compaction, func(s *script) { s.Begin().Say("one").Compact() }},
	{"a success with no summary", all, rules.Compaction, func(s *script) { s.StartCompaction().EndCompaction() }},
	{"two summaries", all, rules.Compaction, func(s *script) { s.Turns("one").StartCompaction().Summary().Summary() }},
	{"the end of no compaction", all, rules.Compaction, func(s *script) { s.EndCompaction() }},
	{"another compaction's summary", all, rules.Compaction, func(s *script) { s.Turns("one").StartCompaction().Summary().Set("data.compactionId", "d") }},
	{"a summary that skips a message", all, rules.Compaction, func(s *script) { s.Turns("one").StartCompaction().Summary().Without("data.shadowedSeqs.1") }},
	{"a summary of the system prompt", "34", rules.Compaction, func(s *script) {
		s.Turns("one").StartCompaction().Summary().Set("data.shadowedRange.start", s.Nodes[0])
	}},
	{"a checkpoint in no compaction", all, rules.Compaction, func(s *script) { s.Turns("one").Checkpoint() }},

	{"a child listed twice", "34", rules.Catalog, func(s *script) { child(child(s)) }},
	{"a child with no mode", "34", rules.Catalog, func(s *script) { child(s).Without("data.mode") }},
	{"a fork's own child twice", "34", rules.Catalog, func(s *script) { child(child(cut(s.Set("isSeeded", true)))) }},
	{"a delivery of what is to come", all, rules.Delivery, func(s *script) { delivered(s.Turns("one"), "talk").Set("data.throughSeq", 99) }},
	{"another conversation's delivery", all, rules.Delivery, func(s *script) { delivered(s.Turns("one"), "other") }},
	{"a delivery of the next format", "23", rules.Delivery, func(s *script) { delivered(s.Turns("one"), "talk").Set("data.sessionFormatVersion", s.Format+1) }},
	{"an offload of no message", "34", rules.Offload, func(s *script) { offload(withImage(s), 0, 0) }},
	{"an offload of an image too many", "34", rules.Offload, func(s *script) { offload(withImage(s), s.Last(), 1) }},

	{"DSH 0.1's descriptor", "012", rules.Descriptor, func(s *script) { s.Event("subagent/descriptor", `{"version":2,"mode":"one-shot","provider":"spawn"}`) }},
	{"a preset with its origin", "012", rules.Field, func(s *script) { s.Event("permission/preset", `{"preset":"read-only","origin":"default"}`) }},
	{"a key of its own deep in a payload", "012", rules.Field, func(s *script) { s.Event("todo/write", `{"todos":[{"content":"a","status":"pending","id":1}]}`) }},
	{"a count of tokens that DSH lacks", "012", rules.Field, func(s *script) { s.Begin().Reply().Raw("data.usage", `{"inputTokens":1,"outputTokens":1,"cost":2}`) }},
	{"a plugin's cause for stopping", "012", rules.Field, func(s *script) { s.Turns("one").Raw("data.reason", `{"kind":"aborted","reason":"timeout"}`) }},
	{"a chat channel's own kind", "012", rules.Message, func(s *script) { s.Begin().Say("one").Raw("data.source", `{"kind":"feishu","chat":"c"}`) }},
	{"a summary with no notice", "012", rules.Field, func(s *script) {
		s.Begin().Say("one").Raw("data.source", `{"kind":"plugin","plugin":"acme","form":"recall","summary":"x"}`)
	}},
	{"a plugin's own block", "012", rules.Message, func(s *script) { s.Begin().Say("one").Raw("data.content.-1", `{"type":"card","title":"x"}`) }},
	{"a queued message with no id", "012", rules.Field, func(s *script) { splice(s, 0, "one").Without("data.inserted.0.id") }},
	{"a queued string", all, rules.Message, func(s *script) { splice(s, 0, "one").Set("data.inserted.0", "one") }},
	{"a queued message of the kind plugin", "4", rules.Message, func(s *script) { splice(s, 0, "one").Set("data.inserted.0.source.kind", "plugin") }},
}

// beyondRepair are refused, and could be repaired only by making something up.
var beyondRepair = []ruleCase{
	{"a relative folder", all, rules.Header, func(s *script) { s.Set("cwd", "work").Turns("one") }},
	{"a message with no content", all, rules.Message, func(s *script) { s.Begin().Say("one").Without("data.content") }},
	{"a permission that DSH lacks", "012", rules.Field, func(s *script) { s.Event("sandbox/mode", `{"mode":"everything"}`) }},
	{"a cut inside a reply", "01", rules.Seed, func(s *script) { s.Set("seedLength", 5).Begin().Chunks().Chunks() }},
	{"a tool that no header has", "4", rules.ToolChange, func(s *script) { addTool(s, "sed") }},
}

// sound are the logs that come close to a breach.
var sound = []ruleCase{
	{"whole turns", all, "", func(s *script) { s.Turns("one", "two") }},
	{"a side conversation", "4", "", func(s *script) { s.Set("origin", "side") }},
	{"a folder on Windows", all, "", func(s *script) { s.Set("cwd", `C:\work`) }},
	{"a later DSH's type", "4", "", func(s *script) { s.Turns("one").Event("agent/retry", `{}`).Turns("two") }},
	{"a later DSH's kind of message", "4", "", func(s *script) { s.Begin().Append("peer/message", object{}).End().Compact() }},
	{"a plugin's ignorable event", "34", "", func(s *script) { s.Event("plugin:acme/note", `7`).Set("ignorable", true).Set("surfaceOp", "junk") }},
	{"a chat channel's own kind", "34", "", func(s *script) { s.Begin().Say("one").Raw("data.source", `{"kind":"feishu","chat":"c"}`) }},
	{"a plugin's notice", "0123", "", func(s *script) {
		s.Begin().Say("one").Raw("data.source", `{"kind":"plugin","plugin":"a","form":"notice","summary":"x"}`)
	}},
	{"a turn left open before a queued one", "0123", "", func(s *script) { splice(s.Begin().Reply().EndStep(), 0, "two").Turns("two") }},
	{"a message before the first step", "34", "", func(s *script) { s.StartTurn().Say("one").StartStep().End() }},
	{"the same system prompt between steps", "012", "", func(s *script) { s.StartTurn().Request().StartStep() }},
	{"a request with no tools in its list", "012", "", func(s *script) { s.Begin().Request().Raw("data.header.tools", `[]`) }},
	{"a reply that cites its chunks", "01", "", func(s *script) { s.Begin().Chunks().Reply().Raw("sourceEventSeqs", `[[2,4]]`) }},
	{"a reply that disowns them", "01", "", func(s *script) { s.Begin().Chunks().Reply().Raw("sourceEventSeqs", `[]`) }},
	{"a reply after a failed try", "01", "", func(s *script) {
		retry(s.Begin().Request().Chunks(), 1).Chunks().Reply().Raw("sourceEventSeqs", `[7,8,9]`)
	}},
	{"DSH's closer, with an older number", all, "", func(s *script) {
		s.Begin().Reply("a").NotStarted("a", dshWords).Set("data.message.id", "interrupted-tool-result-a-200").EndStep()
	}},
	{"a fork's closer", "4", "", func(s *script) { forkCloser(s, 0).EndStep() }},
	{"arguments that are escaped otherwise", all, "", func(s *script) { s.Begin().Reply("a").Call("a").Raw("data.arguments", `"\u007b}"`) }},
	{"calls nested twice", all, "", func(s *script) {
		nested(nested(nested(nested(s.Begin(), false, "a", "root"), false, "b", "a"), true, "b", "a"), true, "a", "root").Raw("data.arguments", `{"b":"x","a":1.0}`)
	}},
	{"a marker", all, "", func(s *script) { marker(s) }},
	{"a shorter result", all, "", func(s *script) { shortened(s) }},
	{"a new system prompt", "34", "", func(s *script) {
		s.Begin().Say("one").Replace("system/message", s.Prompt(), s.Nodes[0], s.Nodes[0]).System()
	}},
	{"sections", "34", "", func(s *script) {
		s.Begin().Raw("data.message.source.sections", `[{"name":"a","state":"active","order":1,"contentIndex":0}]`)
	}},
	{"an added tool", "4", "", func(s *script) { addTool(s, "grep") }},
	{"retries, one after its step", all, "", func(s *script) { retry(retry(retryStarted(withRetry(s)), 2).EndStep(), 3) }},
	{"titles", all, "", func(s *script) {
		title(titleRequest(title(s.Begin().Say("one"), "fallback", s.Last()), s.Last()-1), "user")
	}},
	{"a command that ends twice", all, "", func(s *script) { done(done(command(s.Turns("one"))).Set("data.sourceEventSeq", 0)) }},
	{"a compaction", all, "", func(s *script) { s.Turns("one").Compact().Turns("two") }},
	{"a failed compaction", all, "", func(s *script) { s.StartCompaction().EndCompaction().Set("data.error", "cancelled") }},
	{"a compaction that a resume expires", all, "", func(s *script) { s.StartCompaction().Turns("one").Event("session/end-seed", `{}`).Compact() }},
	{"a fork with no parent", "234", "", func(s *script) { cut(delivered(s.Set("isSeeded", true).Turns("one"), "other")).Turns("two") }},
	{"a fork of a fork", "34", "", func(s *script) { child(cut(child(delivered(cut(child(s.Set("isSeeded", true))), "other")))) }},
	{"an early fork's delivery", "01", "", func(s *script) { delivered(s.Set("seedLength", 2).Set("parentSession", "other").StartTurn(), "other") }},
	{"a child that a later DSH removes", "4", "", func(s *script) { child(child(s)).Raw("data", `{"version":3,"childId":"kid","removed":true}`) }},
	{"another format's delivery", "234", "", func(s *script) { s.Event(delivery, `{"sessionId":"other","throughSeq":99}`) }},
	{"an offload", "34", "", func(s *script) { offload(withImage(s), s.Last(), 0) }},
	{"a queue that fills and empties", all, "", func(s *script) { splice(splice(splice(s, 0, "one", "two"), 0).Set("data.removedCount", 1), 1, "one") }},
	{"the earliest shapes", "0", "", func(s *script) {
		text := []object{{"type": "text", "text": "Hello."}}
		s.StartTurn().Raw("data.trigger", `{"kind":"user"}`).StartStep().Say("one").Without("data.id", "data.role")
		s.Request().Raw("data.header.messagePrefix", `[]`)
		retry(s, 1).Without("data.retryId")
		s.Append("steering/message", object{"turn": 1, "content": text, "source": object{"kind": "user"}})
		s.Append("assistant/message", object{
			"turn": 1, "step": 1, "provenance": object{"provider": "mock", "model": "small"},
			"content": []object{{"type": "tool-call", "id": "a", "name": "read", "arguments": "{}"}},
		})
		s.Call("a").Append("tool/result", object{"turn": 1, "step": 1, "callId": "a", "content": text, "isError": false})
		s.EndStep().EndTurn().Raw("data.reason", `{"kind":"error","step":1,"message":"Down."}`)
		s.Event("compact/start", `{"turn":null}`).Event("compact/end", `{"turn":null,"error":"x"}`)
	}},
}
