package rules

import (
	"cmp"
	"strings"

	"dsh-keeper/backend/internal/dsh/event"
)

// message is the one that the event in hand carries.
func (j *Judge) message() value {
	if j.kind.name == "user/message" {
		return j.data
	}
	return j.data.get("message")
}

func (j *Judge) role() string {
	role, _, _ := strings.Cut(j.kind.name, "/")
	if role == "tool" && j.format < currentFormat {
		return "user"
	}
	return role
}

// pluginSource is how this format names a plugin as the source of a message.
func (j *Judge) pluginSource(plugin string) object {
	if j.format < currentFormat {
		return object{"kind": "plugin", "plugin": plugin}
	}
	return object{"kind": "plugin:" + plugin}
}

// asPlugin replaces a source that DSH refuses. Under a plugin's name, only the form relay keeps a person's words a prompt.
func (j *Judge) asPlugin(source value, plugin string) Fix {
	renamed := j.pluginSource(plugin)
	if event.SpeakerOf(source.raw()) == event.Human {
		renamed["form"] = "relay"
	}
	return set(source, renamed)
}

// isFrom tests a source for one of DSH's producers, which had a plugin's name before format 4.
func (j *Judge) isFrom(source value, kind, plugin string) bool {
	if source.get("kind").is("plugin") {
		return source.get("plugin").is(plugin)
	}
	return j.format >= systemFormat && source.get("kind").is(kind)
}

// checkMessage holds what every DSH demands of a message.
func (j *Judge) checkMessage() {
	message := j.message()
	if !message.isObject() {
		j.breach(Message, message, noFix)
		return
	}
	j.checkIdentity(message, j.role())
	if content := message.get("content"); !content.isArray() {
		j.breach(Message, content, asContent(content))
	}
	switch source := message.get("source"); j.kind.name {
	case "assistant/message":
		j.checkReplySource(source)
	case "tool/result":
		if !source.isObject() {
			j.breach(Message, source, set(source, object{"kind": "tool", "callId": event.ResultOf(j.line).CallID}))
		} else if !source.get("kind").is("tool") {
			j.breach(Message, source.get("kind"), set(source.get("kind"), "tool"))
		}
	default:
		j.checkProducer(source, false)
	}
}

func (j *Judge) checkIdentity(message value, role string) {
	if id := message.get("id"); !id.isName() {
		j.breach(Message, id, set(id, j.newID(message)))
	}
	if own := message.get("role"); !own.is(role) {
		j.breach(Message, own, set(own, role))
	}
}

func (j *Judge) checkReplySource(source value) {
	if !source.isObject() {
		j.breach(Message, source, set(source, object{}))
		return
	}
	for _, member := range [...][2]string{{"kind", "model"}, {"provider", j.provider}, {"model", j.model}} {
		if at := source.get(member[0]); !at.isName() || member[0] == "kind" && !at.is("model") {
			j.breach(Message, at, set(at, cmp.Or(member[1], "unknown")))
		}
	}
}

func (j *Judge) checkProducer(source value, isStrict bool) {
	kind, plugin := source.get("kind"), source.get("plugin")
	switch {
	case !kind.isName():
		j.report(Message, kind, j.asPlugin(source, cmp.Or(source.text(), plugin.text(), "unknown")), isStrict)
	case !kind.is("plugin"):
	case j.format >= currentFormat:
		j.breach(Message, kind, set(kind, "plugin:"+cmp.Or(plugin.text(), "unknown")))
	case !plugin.isString():
		j.strictBreach(Message, plugin, set(plugin, "unknown"))
	}
}

// asText wraps a value in a text block, so that its content is kept.
func asText(v value) object {
	if v.isString() {
		return object{"type": "text", "text": copied(v)}
	}
	return object{"type": "text", "text": string(v.raw())}
}

// asContent is for the plain string, or single block, that plugins give in place of a list.
func asContent(v value) Fix {
	switch {
	case !v.exists() || v.isNull():
		return noFix
	case v.get("type").isName():
		return set(v, []any{copied(v)})
	}
	return set(v, []object{asText(v)})
}

func (j *Judge) asMessage(v value) Fix {
	if !v.isString() {
		return noFix
	}
	return set(v, object{"id": j.newID(v), "role": "user", "content": []object{asText(v)}, "source": j.pluginSource("unknown")})
}

func (j *Judge) checkInput() {
	if source := j.data.get("source"); j.replaces() && j.isFrom(source, "compact-checkpoint", "compact") && !j.ownsCompaction(source) {
		fix := set(source, j.pluginSource("compaction-summary")).losing()
		if j.compaction != nil {
			fix = j.joinCompaction(source)
		}
		j.strictBreach(Compaction, source, fix)
	}
	// Providers refuse an empty message.
	if content := j.data.get("content"); j.replaces() && content.isArray() && !saysSomething(content) {
		j.breach(Marker, content, set(content, markerContent))
	}
	if j.format < systemFormat && !j.hasStepped {
		j.strictBreach(Early, j.event, Fix{Action: Delay, Value: j.opening().Value})
	}
}

func saysSomething(content value) bool {
	for block := range content.members {
		if !block.get("type").is("text") || strings.TrimSpace(block.get("text").text()) != "" {
			return true
		}
	}
	return false
}

func (j *Judge) addInput() {
	if j.data.get("source").get("kind").is("user") {
		j.mark(userInput)
		j.firstInput = cmp.Or(j.firstInput, j.NextSeq())
	}
}

func (j *Judge) checkSystemMessage() {
	source, coversHead := j.message().get("source"), j.replaces() && j.hasHead() && j.span().first == 0
	isPrompt := j.isFrom(source, "system-prompt", "@deepseek-ai/dsh-system-prompt")
	switch {
	case j.replaces() && j.step == 0 && (!coversHead || j.span().last != 0):
		j.breach(Marker, j.event, j.asInput())
	case len(j.visible) > 0 && !j.hasHead():
		j.strictBreach(SystemHead, j.event, j.asInput())
	case j.step == 0 && len(j.visible) > 0 && !coversHead:
		j.strictBreach(Step, j.event, j.asInput())
	case !isPrompt && len(j.visible) > 0 && !coversHead:
		j.strictBreach(Message, source, j.asInput())
	case !isPrompt:
		j.strictBreach(Message, source.get("kind"), set(source.get("kind"), "system-prompt"))
	default:
		j.requireStep()
		j.forMigration(promptSource, source)
	}
}

var promptSource = allOf(loose(fields{"complete?": flag, "reset?": flag, "sections?": promptSections}), needs("reset", "sections"))

// promptSections checks that each section has a name and blocks of its own.
func promptSections(j *Judge, sections value) {
	content := j.message().get("content")
	taken, names, sound := make([]bool, content.length()), map[string]bool{}, sections.isArray()
	take := func(index value) {
		at := index.count()
		if sound = sound && at >= 0 && at < len(taken) && !taken[at]; sound {
			taken[at] = true
		}
	}
	for block := range content.members {
		sound = sound && block.get("type").is("text") && block.get("text").isString()
	}
	for section := range sections.members {
		own, index, notices := section.get("name"), section.get("contentIndex"), section.get("noticeIndex")
		sound = sound && own.isName() && !names[own.text()] && (notices.isArray() || !notices.exists())
		names[own.text()] = true
		if _, ordered := section.get("order").number(); ordered && section.get("state").is("active") {
			take(index)
		} else {
			sound = sound && section.get("state").is("retired") && !index.exists()
		}
		for notice := range notices.members {
			take(notice)
		}
	}
	if !sound {
		j.breach(Message, sections, noFix)
	}
}

// checkBlocks looks, from format 3 on, for blocks that may not stand where they do.
func (j *Judge) checkBlocks() {
	switch j.kind.name {
	case "tool/result":
		j.forbidBlocks(j.answer().get("content"))
	case "user/message", "system/message", "developer/message", "assistant/message", "team/message/queued":
		j.forbidBlocks(j.message().get("content"))
	case "tool/ptc-dispatch":
		j.forbidBlocks(j.data.get("content"))
	case "compaction/summary":
		j.forbidBlocks(j.data.get("summary"))
		j.forbidBlocks(j.data.get("rawOutput"))
	}
	for entry := range j.data.get("stream").members {
		if inner := entry.get("chunk"); inner.exists() && strings.HasPrefix(j.kind.name, "assistant/") && !j.isOverBreachLimit() {
			if block := inner.get("block"); j.isForbidden(block.get("type")) {
				j.strictBreach(Message, block, set(block, asText(block)))
			} else if kind := inner.get("blockType"); j.isForbidden(kind) {
				j.strictBreach(Message, kind, set(kind, "text"))
			}
		}
	}
}

func (j *Judge) forbidBlocks(content value) {
	for block := range content.members {
		if j.isForbidden(block.get("type")) && !j.isOverBreachLimit() {
			j.strictBreach(Message, block, set(block, asText(block)))
		}
	}
}

// isForbidden knows that migration renames the tool changes of format 3, which can only be a plugin's.
func (j *Judge) isForbidden(kind value) bool {
	return kind.is("tool-result") || j.format >= currentFormat && j.kind.name != "developer/message" && isToolChange(kind)
}

func isToolChange(kind value) bool { return kind.is("tool-addition") || kind.is("tool-removal") }

// checkCarried is for a message that another event carries.
func (j *Judge) checkCarried(message value) {
	if message.isObject() {
		j.checkProducer(message.get("source"), true)
		j.forbidBlocks(message.get("content"))
	} else {
		j.report(Message, message, j.asMessage(message), !message.isNull())
	}
}

func (j *Judge) checkSplice() {
	target, inserted := j.data.get("target"), j.data.get("inserted")
	for message := range inserted.members {
		if !j.isOverBreachLimit() {
			j.checkCarried(message)
			if role := message.get("role"); j.format < systemFormat && message.isObject() && !role.is("user") {
				j.strictBreach(Message, role, set(role, "user"))
			}
		}
	}
	if j.inbox.Broken || j.format < streamFormat && int64(j.NextSeq()) < j.seed.Count {
		return
	}
	if !target.is(event.NextTurn) && !target.is(event.NextStep) || !inserted.isArray() {
		j.breach(Inbox, j.data, noFix)
		return
	}
	queue := j.inbox.Queue(target.text())
	length := len(queue)
	start, removed := j.data.get("start"), j.data.get("removedCount")
	from, gone := start.count(), 0
	if removed.exists() && !removed.isNull() {
		gone = removed.count()
	}
	switch {
	case from < 0 || from > length:
		j.breach(Inbox, start, set(start, length))
	case gone < 0 || from+gone > length:
		j.breach(Inbox, removed, set(removed, length-from))
	default:
		j.checkQueuedIDs(inserted, queue[from:from+gone])
	}
}

func (j *Judge) checkQueuedIDs(inserted value, leaving []event.Queued) {
	// changed says whether an id waits, where this splice has changed that.
	changed := map[string]bool{}
	for _, queued := range leaving {
		changed[queued.ID] = false
	}
	for message := range inserted.members {
		id := message.get("id")
		if waits, known := changed[id.text()]; (waits || !known && j.inbox.Has(id.text())) && !j.isOverBreachLimit() {
			j.breach(Inbox, id, set(id, j.newID(message)))
		}
		changed[id.text()] = true
	}
}

func (j *Judge) addSplice() {
	j.inbox.Add(j.kind.name, j.line)
	j.queuedTurn = j.data.get("target").is(event.NextTurn) && j.data.get("inserted").first().exists()
}
