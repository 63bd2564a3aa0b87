package rules

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/sjson"
)

// formerNames has the types that the earliest logs called otherwise.
var formerNames = map[string]string{
	"steering/message": "user/message",
	"compact/start":    "compaction/start", "compact/summary": "compaction/summary",
	"compact/prune": "compaction/prune", "compact/end": "compaction/end",
}

// modernize brings an event of the earliest shapes up to date, as DSH does before it checks one of format 0.
func (j *Judge) modernize() (changed bool) {
	// The second round is for the data of a type that the first has renamed.
	for range 2 {
		fixes := j.updates(j.event.get("type"), j.event.get("data"))
		if len(fixes) == 0 {
			break
		}
		line := bytes.Clone(j.line)
		for _, fix := range fixes {
			line = fix.Apply(line)
		}
		j.event, _ = j.parse(line)
		changed = true
	}
	return changed
}

func lacks(v value, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return v.get(key).exists() })
}

func has(v value, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !v.get(key).exists() })
}

func hasOnly(v value, keys ...string) bool { return has(v, keys...) && v.length() == len(keys) }

func (j *Judge) updates(kind, data value) []Fix {
	switch string(kind.chars()) {
	case "compact/start", "compact/summary", "compact/prune", "compact/end":
		return []Fix{set(kind, formerNames[kind.text()])}
	case "steering/message":
		if hasOnly(data, "turn", "message") {
			return []Fix{set(data, copied(data.get("message"))), set(kind, "user/message")}
		}
		return []Fix{remove(data.get("turn")), set(kind, "user/message")}
	case "user/message":
		return j.updateInput(data)
	case "assistant/message":
		if origin := data.get("provenance"); lacks(data, "message") && has(data, "content") && origin.isObject() {
			source, _ := sjson.SetBytes(bytes.Clone(origin.raw()), "kind", "model")
			message := object{"id": j.legacyID("message"), "role": "assistant", "content": copied(data.get("content")), "source": json.RawMessage(source)}
			return []Fix{set(data.get("message"), message), remove(origin), remove(data.get("content"))}
		}
	case "tool/result":
		return j.updateResult(data)
	case "turn/start":
		if hasOnly(data, "turn", "trigger") && data.get("trigger").get("kind").isName() {
			return []Fix{remove(data.get("trigger"))}
		}
	case "turn/end":
		return updateReason(data.get("reason"))
	case "request/header":
		if prefix := data.get("header").get("messagePrefix"); prefix.isArray() {
			return []Fix{remove(prefix)}
		}
	case "llm/retry":
		if j.data = data; data.isObject() && lacks(data, "retryId") {
			return []Fix{set(data.get("retryId"), cmp.Or(j.chains[j.chain()].id, j.legacyID("retry")))}
		}
	case "compaction/start":
		if data.isObject() && lacks(data, "compactionId") {
			return []Fix{set(data.get("compactionId"), j.legacyID("compaction"))}
		}
	case "compaction/summary", "compaction/end":
		return j.nameCompaction(data)
	}
	return nil
}

func (j *Judge) legacyID(kind string) string {
	return fmt.Sprintf("legacy-%s:%s:%d", kind, j.id, j.NextSeq())
}

func (j *Judge) nameCompaction(v value) []Fix {
	if j.compaction == nil || !v.isObject() || has(v, "compactionId") {
		return nil
	}
	return []Fix{set(v.get("compactionId"), j.compaction.id)}
}

func (j *Judge) updateInput(data value) (fixes []Fix) {
	if lacks(data, "id", "role", "message") && has(data, "content", "source") {
		fixes = []Fix{set(data.get("id"), j.legacyID("message")), set(data.get("role"), "user")}
	}
	if source := data.get("source"); j.isFrom(source, "", "compact") {
		fixes = append(fixes, j.nameCompaction(source)...)
	}
	return fixes
}

func (j *Judge) updateResult(data value) []Fix {
	if has(data, "message") || !has(data, "callId", "content", "isError") {
		return nil
	}
	callID, content, failed, id := data.get("callId"), data.get("content"), data.get("isError"), j.legacyID("message")
	if replaced := j.event.get("surfaceOp").get("start"); replaced.exists() {
		id = fmt.Sprintf("legacy-message:%s:%d", j.id, replaced.count())
	}
	block := object{"type": "tool-result", "toolCallId": copied(callID), "content": copied(content), "isError": copied(failed)}
	message := object{"id": id, "role": "user", "content": []object{block}, "source": object{"kind": "tool", "callId": copied(callID)}}
	return []Fix{set(data.get("message"), message), remove(callID), remove(content), remove(failed)}
}

func updateReason(reason value) []Fix {
	switch kind := reason.get("kind"); {
	case kind.is("aborted") && reason.length() == 1:
		return []Fix{set(reason.get("reason"), object{"kind": "legacy"})}
	case kind.is("disposed") && reason.length() == 1:
		return []Fix{set(reason, object{"kind": "aborted", "reason": object{"kind": "disposed"}})}
	case !kind.is("error") || has(reason, "error") || reason.get("step").count() < 0:
	case has(reason, "failure"):
		return []Fix{set(reason, object{"kind": "error", "error": copied(reason.get("failure"))})}
	case reason.get("message").isString():
		failure := object{"message": copied(reason.get("message")), "code": cmp.Or(reason.get("code").text(), "UNKNOWN")}
		return []Fix{set(reason, object{"kind": "error", "error": failure})}
	}
	return nil
}
