package rules

import "cmp"

// This file has the messages, blocks and sources that DSH 0.2 migrates from formats 0 to 2.

func oldMessage(j *Judge, v value) {
	if !v.isObject() {
		j.breach(Message, v, j.asMessage(v))
		return
	}
	oldMessageFields(j, v)
}

var oldMessageFields = exact(fields{"id": identifier, "role": anything, "content": oldBlocks, "source": oldSource})

var oldBlockShapes map[string]shape

// A tool result's block holds blocks, so the table leads back to itself.
func init() {
	oldBlockShapes = map[string]shape{
		"text":        exact(fields{"type": anything, "text": text}),
		"reasoning":   exact(fields{"type": anything, "text": text}),
		"tool-call":   exact(fields{"type": anything, "id": identifier, "name": orUnknown, "arguments": text}),
		"tool-result": exact(fields{"type": anything, "toolCallId": name, "content": oldBlocks, "isError?": boolean}),
		"file":        exact(fields{"type": anything, "attachment": exact(fields{"attachmentId": name, "name": text, "bytes": count})}),
		"image": exact(fields{"type": anything, "attachment": exact(fields{
			"attachmentId": name, "mediaType": oneOf("image/png image/jpeg image/webp image/gif"),
			"bytes": count, "width": positive, "height": positive, "name?": text,
			"originalDimensions?": exact(fields{"width": positive, "height": positive}),
		})}),
	}
}

func oldBlocks(j *Judge, v value) {
	if !v.isArray() {
		j.breach(Message, v, asContent(v))
		return
	}
	for block := range v.members {
		if !j.isOverBreachLimit() {
			oldBlock(j, block)
		}
	}
}

func oldBlock(j *Judge, v value) {
	if known := oldBlockShapes[string(v.get("type").chars())]; known != nil {
		known(j, v)
	} else {
		j.breach(Message, v, set(v, asText(v)))
	}
}

// chunk looks only at the chunks that carry a block.
func chunk(j *Judge, v value) {
	switch kind := v.get("type"); {
	case !kind.isString():
		j.breach(Field, kind, discard)
	case kind.is("block-end"):
		oldBlock(j, v.get("block"))
	case kind.is("block-start") && oldBlockShapes[string(v.get("blockType").chars())] == nil:
		j.breach(Message, v.get("blockType"), set(v.get("blockType"), "text"))
	}
}

var streamEntry = variants("type", map[string]shape{"chunk": loose(fields{"chunk": chunk})}, anyObject)

var (
	relayed    = exact(fields{"kind": anything, "form": oneOf("relay"), "senderSessionId": name})
	fromPlugin = fields{"kind": anything, "plugin": orUnknown}
	oldSources = map[string]shape{
		"user":   exact(fields{"kind": anything, "rpcId?": name, "clientTimeZone?": name}),
		"model":  exact(route.with(fields{"kind": anything, "replayState?": anything})),
		"tool":   exact(fields{"kind": anything, "callId": name}),
		"plugin": variants("plugin", map[string]shape{"compact": pluginSource(fromPlugin.with(compacting))}, pluginSource(fromPlugin)),
		"goal":   exact(fields{"kind": anything, "goalId": name, "revision": positive, "round": positive}),

		"coordinator": relayed, "subagent-report": relayed, "agent-message": relayed,
		"subagent-settled": exact(fields{"kind": anything, "form": oneOf("notice"), "summary": text, "senderSessionId": name}),
		"team-message":     exact(fields{"kind": anything, "teamId": name, "messageId": name, "senderId": name, "senderName": text}),
		"webhook": exact(fields{
			"kind": anything, "provider": name, "source": name, "deliveryId": name, "ruleId": name, "form": oneOf("notice"), "summary": text,
		}),

		"skill-invocation": exact(fields{"kind": anything, "name": name, "form": oneOf("instructions")}),
		"skill-catalog": exact(fields{
			"kind": anything, "form": oneOf("catalog"), "update?": flag, "entries": listOf(exact(fields{"name": name, "description": text})),
		}),
		"agent-instructions": exact(fields{
			"kind": anything, "form": oneOf("instructions"), "baseline?": flag, "baselineIdentity?": name,
			"changes": listOf(exact(fields{"action": oneOf("set replace remove"), "scope": text, "path": text, "digest?": text})),
		}),
		"session-reference": exact(fields{
			"kind": anything, "form": oneOf("recall"), "version": version1,
			"references": allOf(filled, listOf(exact(fields{
				"sessionId": name, "label": text, "capturedThroughSeq": countOrNull, "capturedFormatVersion?": since(1, positive),
				"compacted": boolean, "truncated": boolean, "inputIndex": count,
				"originalMessages": count, "retainedMessages": count, "omittedMessages": count, "omittedBytes": count,
			}))),
		}),
	}
)

func pluginSource(own fields) shape {
	shown := own.with(fields{"form": anything})
	plain := exact(own.with(fields{"form?": oneOf("instructions catalog relay recall")}))
	unformed := exact(own.with(fields{"sections?": anything, "summary?": anything}))
	notice := exact(shown.with(fields{"summary": text}))
	snapshot := exact(shown.with(fields{"sections": listOf(exact(fields{"name": name, "text": text}))}))
	return func(j *Judge, v value) {
		switch form := v.get("form"); {
		case !form.exists():
			unformed(j, v)
		case form.is("notice") && v.get("summary").isString():
			notice(j, v)
		case form.is("snapshot") && v.get("sections").isArray():
			snapshot(j, v)
		default:
			plain(j, v)
		}
	}
}

// oldSource has a source that fits no kind stand as a plugin's, under the name that it gave.
func oldSource(j *Judge, v value) {
	kind, before := v.get("kind"), len(j.breaches)
	known := oldSources[string(kind.chars())]
	if known == nil {
		j.breach(Message, kind, noFix)
	} else if j.format != 1 || !kind.is("goal") || !v.get("change").exists() {
		known(j, v)
	}
	if len(j.breaches) > before && !kind.is("model") && !kind.is("tool") {
		renamed := j.asPlugin(v, cmp.Or(kind.text(), "unknown"))
		renamed.Loses = v.length() > 1
		j.fallBack(before, renamed)
	}
}
