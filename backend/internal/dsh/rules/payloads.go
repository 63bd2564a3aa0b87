package rules

import (
	"math"
	"strings"
	"time"
)

// This file has the data that each event may hold if DSH 0.2 is to migrate it from format 0, 1 or 2. What refers to
// other events is checked with its rule, and is "anything" here.

var (
	inStep   = fields{"turn": count, "step": count}
	route    = fields{"provider": name, "model": name}
	version1 = between(1, 1)
	amount   = between(0, math.MaxFloat64)

	usage = exact(fields{
		"inputTokens": count, "outputTokens": count,
		"totalTokens?": count, "cacheReadTokens?": count, "cacheWriteTokens?": count, "reasoningTokens?": count,
	})
	failure = exact(fields{
		"message": orUnknown, "code": orUnknown, "status?": allOf(count, between(100, 599)), "requestId?": name,
		"providerRetryAfterMs?": between(math.SmallestNonzeroFloat64, math.MaxFloat64),
	})
	shadowed   = fields{"shadowedRange": exact(fields{"start": anything, "end": anything}), "shadowedSeqs": anything, "shadowedTokenCount": count}
	compacting = fields{"compactionId": name, "sourceCommandId?": name}
	nested     = fields{"rootCallId": name, "parentCallId": name, "subCallId": name, "name": name, "arguments": anything}
	team       = fields{"version": version1, "teamId": name}
	agentRun   = fields{"runId": name, "seq": positive}
	delegated  = oneOf("delegation")
)

var payloads = map[string]shape{
	"turn/start": exact(fields{"turn": count}),
	"turn/end":   exact(fields{"turn": count, "reason": turnEndReason}),
	"step/start": exact(inStep),
	"step/end":   exact(inStep),

	"user/message": oldMessage,
	"assistant/message": exact(inStep.with(fields{
		"message": oldMessage, "usage?": usage, "interrupted?": flag, "stream?": since(streamFormat, listOf(streamEntry)),
	})),
	"assistant/attempt": exact(inStep.with(fields{"stream": listOf(streamEntry)})),
	"assistant/chunk":   loose(fields{"chunk": chunk}),
	"tool/call":         exact(inStep.with(fields{"callId": name, "name": name, "arguments": text})),
	"tool/result": exact(inStep.with(fields{
		"message": oldMessage, "error?": exact(fields{"name": name, "code": name}), "meta?": anything,
	})),
	"tool/code-dispatch-start": exact(nested),
	"tool/code-dispatch":       exact(nested.with(fields{"isError": boolean, "content": oldBlocks})),
	"agent/inbox/spliced": exact(fields{
		"target": oneOf("next-turn next-step"), "start": count, "inserted": listOf(oldMessage),
		"removedCount?": count, "outcome?": oneOf("canceled"),
	}),

	"request/header":  exact(fields{"header": oldRequest, "reason": anything, "startsSeries?": flag}),
	"request/context": exact(route.with(fields{"contextWindow?": positive})),
	"llm/retry": variants("mode", map[string]shape{
		"normal": allOf(exact(retrying.with(fields{"maxRetries": positive})), where(func(v value) bool {
			return v.get("retry").count() <= v.get("maxRetries").count()
		})),
	}, exact(retrying)),
	"llm/retry-started":               exact(inStep.with(fields{"retryId": name, "retry": positive})),
	"web/deepseek-search-llm-request": exact(fields{"endpoint": name, "apiVersion": name, "body": anyObject}),

	"session/title": exact(fields{"title": name, "messageSeqs": anything, "source": variants("kind", map[string]shape{
		"provider": exact(fields{"kind": anything, "provider": name, "model?": exact(route)}),
	}, exact(fields{"kind": oneOf("fallback user")}))}),
	"session/title-llm-request": exact(fields{
		"titleProvider": name, "messageSeqs": anything, "route": exact(route), "system": text,
		"messages": listOf(oldMessage), "maxTokens": positive,
	}),
	"session/end-seed":                       exact(fields{"inherited?": since(streamFormat, flag)}),
	"session-log-deepseek/delivery-accepted": exact(fields{"sessionId": anything, "throughSeq": anything, "sessionFormatVersion?": since(1, count)}),

	"compaction/start": exact(compacting.with(fields{"turn": countOrNull})),
	"compaction/end":   exact(compacting.with(fields{"turn": countOrNull, "error?": text})),
	"compaction/prune": exact(shadowed),
	"compaction/summary": allOf(exact(compacting.with(shadowed).with(route).with(fields{
		"summary": oldBlocks, "maxTokens?": count, "usage?": usage, "rawOutput?": oldBlocks, "llmStreamCall?": flag,
	})), needs("llmStreamCall", "rawOutput")),

	"agent-preset/selected": exact(fields{"agentPreset": text}),
	"model/selection":       exact(route.with(fields{"reasoningEffort?": name})),
	"permission/preset":     exact(fields{"preset": name}),
	"plan/mode":             exact(fields{"active": boolean}),
	"sandbox/mode":          exact(fields{"mode": oneOf("read-only workspace-write danger-full-access"), "source?": delegated}),
	"approval/policy":       exact(fields{"policy": oneOf("ask never"), "source?": delegated}),
	"approval/asked":        exact(fields{"id": name, "toolName": orUnknown, "callId?": name, "reason?": text}),
	"approval/decided":      exact(fields{"id": name, "outcome": oneOf("allowed-once rejected cancelled unavailable")}),

	"command/run":  exact(fields{"commandId": name, "name": name, "source": exact(fields{"kind": oneOf("user")}), "args?": text}),
	"command/done": exact(fields{"commandId": name, "kind": oneOf("success error"), "text?": text, "sourceEventSeq?": anything}),
	"hook/invoked": exact(fields{"turn": count, "point": name, "dialect": oneOf("claude-code codex"), "handlerId": name, "matcher?": text}),
	"hook/result": exact(fields{
		"turn": count, "point": name, "handlerId": name, "decision": name, "durationMs": amount, "exitCode?": integer, "stderrSummary?": text,
	}),
	"todo/write":              exact(fields{"todos": listOf(exact(fields{"content": text, "status": oneOf("pending in_progress completed")}))}),
	"goal/change":             goalChange,
	"schedule/change":         scheduleChange,
	"feedback/record":         exact(fields{"text": name}),
	"feedback/message-delete": exact(fields{"sessionId": text, "messageId": text}),
	"feedback/message-put": exact(fields{"sessionId": text, "item": exact(fields{
		"messageId": text, "rating": oneOf("positive negative"), "version": text, "createdAt": count, "updatedAt": count, "note?": text,
	})}),

	"subagent/descriptor": variants("mode", map[string]shape{
		"one-shot": exact(fields{"mode": anything, "version": anything, "provider": name, "label?": text}),
	}, allOf(exact(fields{
		"mode": oneOf("continuable one-shot"), "version": anything, "provider": name, "label": name,
		"agentProvider?": name, "agentModel?": name, "agentReasoningEffort?": name, "persona?": name,
		"toolFilter?": allOf(filled, exact(fields{"allow?": listOf(name), "deny?": listOf(name)})),
	}), needs("agentProvider", "agentModel"), needs("agentModel", "agentProvider"))),
	"subagent/model-selection-policy": exact(fields{"allowedModels": allOf(filled, listOf(exact(route)))}),

	"team/member": exact(team.with(fields{"member": exact(fields{
		"id": name, "name": text, "description": text, "provider": text,
		"context": oneOf("fresh fork"), "phase": oneOf("provisioning active failed"), "error?": text,
	})})),
	"team/task": exact(team.with(fields{"task": exact(fields{
		"id": name, "revision": positive, "subject": text, "description": text, "ownerId?": name,
		"status": oneOf("pending in_progress completed deleted"), "blockedBy": listOf(name), "writeScopes": listOf(text),
	})})),
	"team/message/queued": exact(team.with(fields{"message": exact(fields{
		"id": name, "senderId": name, "senderName": text, "targetId": name, "delivery": oneOf("quiet wakeup"), "content": oldBlocks,
	})})),
	"team/message/delivered": exact(team.with(fields{"messageId": name, "targetId": name})),

	"tool-workflow/run-start":   exact(fields{"runId": name, "name": name}),
	"tool-workflow/run-end":     exact(fields{"runId": name, "stopReason": oneOf("completed cancelled error")}),
	"tool-workflow/agent-start": exact(agentRun.with(fields{"label": text, "childId": name, "phase?": text})),
	"tool-workflow/agent-end":   exact(agentRun.with(fields{"outcome": oneOf("completed failed cancelled")})),
}

// needs lets an object have one key only beside another.
func needs(key, other string) shape {
	return func(j *Judge, v value) {
		if member := v.get(key); member.exists() && !v.get(other).exists() {
			j.breach(Field, member, remove(member))
		}
	}
}

var retrying = inStep.with(fields{
	"retryId": name, "provider": name, "mode": oneOf("normal always"), "policyKey": name, "retry": positive,
	"delayMs": between(0, math.MaxInt32), "failure": failure,
})

var kindAlone = exact(fields{"kind": anything})

var turnEndReason = variants("kind", map[string]shape{
	"completed": kindAlone, "blocked": kindAlone, "max-tokens": kindAlone, "interrupted": kindAlone,
	"error": exact(fields{"kind": anything, "error": failure}),
	"aborted": exact(fields{"kind": anything, "reason": variants("kind", map[string]shape{
		"hook": exact(fields{"kind": anything, "reason": text}),
	}, abortCause)}),
}, loose(fields{"kind": name}))

// abortCause falls back on DSH's own word for a cause that was not recorded. Plugins cancel with causes of their own.
func abortCause(j *Judge, v value) {
	switch v.get("kind").text() {
	case "user", "parent", "disposed", "legacy":
		kindAlone(j, v)
	default:
		j.breach(Field, v, set(v, object{"kind": "legacy"}).losing())
	}
}

var oldRequest = exact(fields{
	"config": exact(route.with(fields{
		"reasoningEffort?": name, "temperature?": between(-math.MaxFloat64, math.MaxFloat64), "maxTokens?": positive, "stop?": listOf(text),
	})),
	"adapterDefaults?": anything, "system?": text,
	"tools?": listOf(exact(fields{"name": name, "description": text, "parameters": anyObject})),
})

var (
	goalEvent  = fields{"kind": oneOf("goal/change"), "version": version1, "operation": oneOf("create edit pause resume complete block clear")}
	goalID     = fields{"id": name, "revision": positive}
	goalState  = goalID.with(fields{"objective": name, "phase": oneOf("active paused blocked complete"), "maxGoalRounds": positive})
	goalChange = variants("operation", map[string]shape{
		"clear": exact(goalEvent.with(fields{"cleared": exact(goalID), "clearedAt": count})),
	}, exact(goalEvent.with(fields{
		"roundsStarted": count, "createdAt": count, "updatedAt": count,
		"goal": variants("phase", map[string]shape{
			"blocked": exact(goalState.with(fields{"blockedReason": exact(fields{"code": name, "message": name})})),
		}, exact(goalState)),
	})))
)

var (
	scheduleID = where(func(v value) bool { return v.isName() && strings.TrimSpace(v.text()) == v.text() })
	instant    = where(func(v value) bool {
		_, err := time.Parse("2006-01-02T15:04:05.000Z", v.text())
		return err == nil
	})
	scheduleEvent  = fields{"version": version1, "operation": oneOf("create delete dispatch")}
	scheduled      = fields{"id": scheduleID, "kind": oneOf("after at every"), "prompt": name, "scheduledAt": instant}
	scheduleChange = variants("operation", map[string]shape{
		"dispatch": exact(scheduleEvent.with(fields{"id": scheduleID, "acceptedAt?": instant})),
		"create": exact(scheduleEvent.with(fields{"schedule": variants("kind", map[string]shape{
			"after": exact(scheduled.with(fields{"afterSeconds": positive})),
			"every": exact(scheduled.with(fields{"everySeconds": atLeast(300)})),
		}, exact(scheduled))})),
	}, exact(scheduleEvent.with(fields{"id": scheduleID})))
)
