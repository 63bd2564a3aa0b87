package heavy

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/layout"
)

type object = map[string]any

func writeCache(home layout.Home, spec Spec, logs []*logWriter) error {
	if spec.SingleCache {
		return create(home.CacheFile(), func(file *os.File) error {
			out, separator := bufio.NewWriter(file), ""
			fmt.Fprint(out, `{"unit": {"name": "session_projcache", "version": 3}, "global": null, "tables": {"sessions": {`)
			for _, log := range logs {
				fmt.Fprintf(out, "%s\n      %q: %s", separator, log.ID, indented(log.record(spec.RecordBytes), "      "))
				separator = ","
			}
			fmt.Fprint(out, "\n}}}\n")
			return out.Flush()
		})
	}
	for _, log := range logs {
		err := create(filepath.Join(home.CacheFolder(), log.ID+".json"), func(file *os.File) error {
			_, err := file.Write(indented(object{"version": 7, "record": log.record(spec.RecordBytes)}, ""))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func indented(value object, prefix string) []byte {
	text, _ := json.MarshalIndent(value, prefix, "  ")
	return text
}

// record has the rows that DSH keeps, about 3 kB of them, and then the padding.
func (w *logWriter) record(padding int) object {
	tokens := object{"uncachedInputTokens": w.input, "outputTokens": w.output, "cacheReadTokens": w.cached, "cacheWriteTokens": 0}
	values := object{
		"title": w.Title, "sessionListMetadata": object{"blank": false, "lastPromptAt": w.lastPrompt},
		"tokenUsage": object{"totals": tokens, "last": object{"turn": w.turn, "step": w.step, "buckets": tokens}},
		"sessionStats": object{
			"turns": w.turn, "steps": w.steps, "llmMs": 900 * w.steps, "toolMs": 300 * w.steps, "ttftMs": 200 * w.steps,
			"ttftSteps": w.steps, "decodeMs": 700 * w.steps, "decodeTokens": w.output, "lastTurn": w.turn, "openStep": nil, "pendingCalls": object{},
		},
		"contextPressure":  object{"surfaceTokens": w.context, "contextWindow": 1000000, "pressureTokens": w.context, "sampledSurfaceTokens": w.context},
		"contextBreakdown": object{"systemTokens": 1500, "toolsTokens": 6000, "messageTokens": w.context},
		"permissions":      object{"preset": "workspace-write", "sandbox": "workspace-write", "approval": "ask"},
		"plan":             object{"active": false, "wanted": nil, "running": nil},
		"subagentTiming":   object{"descriptorSeen": false, "settledMs": 0},
		"subagent":         object{}, "goal": nil, "todos": nil, "imageLimits": nil,
	}
	var outline []object
	for ; padding > 0; padding -= 1000 {
		outline = append(outline, object{"turn": len(outline) + 1, "excerpt": json.RawMessage(`"` + w.code(900) + `"`)})
	}
	if outline != nil {
		values["turnOutline"] = outline
	}
	rows := object{}
	for name, value := range values {
		rows[name] = object{"ver": 1, "seq": w.seq - 1, "val": value}
	}
	return object{"identity": object{"createdAt": w.created, "cwd": w.cwd}, "rows": rows}
}
