package heavy

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	provider       = "deepseek-official"
	tokensPerFrame = 60
	bytesPerToken  = 4
	// closingBytes is about what a turn's reply adds to a log.
	closingBytes = 8000
)

// instructions is the 30 kB of system prompt and tools that every request header repeats.
var instructions = sync.OnceValue(func() string {
	writer, tools := author{rand.New(rand.NewPCG(8, 9))}, make([]string, 25)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"tool_%d","description":"%s","parameters":{"type":"object","properties":{"target":{"type":"string","description":"%s"}}}}`,
			i, strings.Join(writer.prose(550, false), ""), strings.Join(writer.prose(300, false), ""))
	}
	return fmt.Sprintf(`"system":"%s","tools":[%s]`, strings.Join(writer.prose(6300, false), ""), strings.Join(tools, ","))
})

func escaped(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func (w *logWriter) conversation() {
	w.at, w.model = w.created, []string{"deepseek-v4-flash", "deepseek-v4-pro"}[w.IntN(2)]
	kin := `"delegationDepth":0`
	if w.Owner != "" {
		kin = fmt.Sprintf(`"parentSession":"%s","origin":"subagent","delegationDepth":1`, w.Owner)
	}
	w.line(0, `{"type":"session","version":0,"id":"%s","createdAt":%d,"cwd":"%s",%s,"agentPreset":"standard"}`, w.ID, w.created, escaped(w.cwd), kin)
	w.flush()
	w.event("permission/preset", `{"preset":"workspace-write"}`)
	w.event("sandbox/mode", `{"mode":"workspace-write"}`)
	w.event("approval/policy", `{"policy":"ask"}`)
	for last := false; !last; {
		w.prompt()
		for calls := w.IntN(17); calls > 0 && !w.isFull(); calls-- {
			w.callTool()
		}
		last = w.isFull()
		w.reply(last)
	}
}

func (w *logWriter) isFull() bool { return w.Decoded+closingBytes >= w.bytes }

func (w *logWriter) prompt() {
	// Even the longest log ends within the three days since the newest began.
	w.at += w.Int64N(600_000) / int64(1+w.turn/20)
	w.turn, w.step = w.turn+1, 0
	text := strings.Join(w.prose(w.around(150), w.chinese), "")
	message := fmt.Sprintf(`{"content":[{"type":"text","text":"%s"}],"source":{"kind":"user","rpcId":"%s"},"role":"user","id":"%s"}`, text, w.id(), w.id())
	w.event("agent/inbox/spliced", `{"target":"next-turn","start":0,"inserted":[%s]}`, message)
	w.event("turn/start", `{"turn":%d}`, w.turn)
	w.event("agent/inbox/spliced", `{"target":"next-turn","start":0,"removedCount":1,"inserted":[]}`)
	w.startStep()
	w.event("user/message", `%s,"surfaceOp":"append"`, message)
	w.lastPrompt, w.Said = w.at, w.Said+int64(len(text))
	reason := "change"
	if w.turn == 1 {
		w.Title, reason = strings.TrimSpace(strings.ReplaceAll(strings.Join(w.prose(30, w.chinese), ""), `\n`, "")), "initial"
		w.event("session/title", `{"title":"%s","messageSeqs":[%d],"source":{"kind":"fallback"}}`, w.Title, w.seq-1)
	}
	if w.turn == 1 || w.IntN(3) == 0 {
		w.event("request/header", `{"header":{"config":{"provider":"%s","model":"%s","maxTokens":256000},%s},"reason":"%s"}`, provider, w.model, instructions(), reason)
	}
	w.flush()
}

func (w *logWriter) startStep() {
	w.step, w.steps = w.step+1, w.steps+1
	w.event("step/start", `{%s}`, w.inStep())
}

func (w *logWriter) inStep() string { return fmt.Sprintf(`"turn":%d,"step":%d`, w.turn, w.step) }

func (w *logWriter) chunk(format string, values ...any) {
	w.event("assistant/chunk", `{`+w.inStep()+`,"chunk":`+format+`}`, values...)
}

// stream writes a block of text or reasoning as packed rows, and gives the whole block.
func (w *logWriter) stream(kind string, index int, tokens []string) string {
	w.chunk(`{"type":"block-start","index":%d,"blockType":"%s"}`, index, kind)
	for batch := range slices.Chunk(tokens, tokensPerFrame) {
		if len(batch) < 3 {
			for _, token := range batch {
				w.chunk(`{"type":"%s-delta","index":%d,"text":"%s"}`, kind, index, token)
			}
			continue
		}
		gaps := make([]byte, 0, 2*len(batch))
		for range len(batch) - 1 {
			gaps = append(gaps, ',', '0'+byte(w.IntN(4)))
		}
		w.line(len(batch), `{"type":"%s-chunks","seq0":%d,"time0":%d,"data":{%s,"index":%d,"dt":[%s],"texts":["%s"]}}`,
			kind, w.seq, w.at, w.inStep(), index, gaps[1:], strings.Join(batch, `","`))
		w.flush()
	}
	return fmt.Sprintf(`{"type":"%s","text":"%s"}`, kind, strings.Join(tokens, ""))
}

// answer ends the model's part of a step, whose chunks began at first.
func (w *logWriter) answer(first int, finish string, blocks ...string) {
	for index, block := range blocks {
		w.chunk(`{"type":"block-end","index":%d,"block":%s}`, index, block)
	}
	content := strings.Join(blocks, ",")
	input, output := w.around(800), len(content)/bytesPerToken
	usage := fmt.Sprintf(`{"inputTokens":%d,"outputTokens":%d,"cacheReadTokens":%d}`, input, output, w.context)
	w.input, w.output, w.cached, w.context = w.input+input, w.output+output, w.cached+w.context, (w.context+input+output)%200_000
	w.chunk(`{"type":"usage","usage":%s}`, usage)
	w.chunk(`{"type":"finish","reason":{"kind":"%s"}}`, finish)
	var sources []byte
	for seq := first; seq < w.seq; seq++ {
		sources = strconv.AppendInt(append(sources, ','), int64(seq), 10)
	}
	w.event("assistant/message", `{%s,"message":{"role":"assistant","content":[%s],"source":{"kind":"model","provider":"%s","model":"%s"},"id":"%s"},`+
		`"usage":%s},"sourceEventSeqs":[%s],"surfaceOp":"append"`, w.inStep(), content, provider, w.model, w.id(), usage, sources[1:])
}

func (w *logWriter) callTool() {
	first := w.seq
	reasoning := w.stream("reasoning", 0, w.prose(w.around(330), w.chinese))
	tool, arguments, result, meta := w.work()
	id, arguments := fmt.Sprintf("call_%x", w.Uint64()), escaped(arguments)
	w.chunk(`{"type":"block-start","index":1,"blockType":"tool-call"}`)
	w.chunk(`{"type":"tool-call-delta","index":1,"id":"%s","name":"%s","argumentsDelta":"%s"}`, id, tool, arguments)
	w.flush()
	w.answer(first, "tool-calls", reasoning, fmt.Sprintf(`{"type":"tool-call","id":"%s","name":"%s","arguments":"%s"}`, id, tool, arguments))
	w.event("tool/call", `{%s,"callId":"%s","name":"%s","arguments":"%s"}`, w.inStep(), id, tool, arguments)
	w.flush()
	w.event("tool/result", `{%s,"message":{"source":{"kind":"tool","callId":"%s"},"content":[{"type":"tool-result","toolCallId":"%[2]s",`+
		`"content":[{"type":"text","text":"%s"}],"isError":false}],"role":"user","id":"%s"}%s},"sourceEventSeqs":[%d],"surfaceOp":"append"`,
		w.inStep(), id, result, w.id(), meta, w.seq-1)
	w.event("step/end", `{%s}`, w.inStep())
	w.startStep()
	w.flush()
}

// work draws a tool call. Its arguments are JSON, and meta is a further member of its result.
func (w *logWriter) work() (tool, arguments, result, meta string) {
	path := escaped(filepath.Join(w.cwd, "src", w.name()+".ts"))
	const shown = `<path>%s</path>\n<type>file</type>\n<content>\n%s</content>`
	switch roll := w.IntN(20); {
	case roll < 9:
		return "read", fmt.Sprintf(`{"file_path":"%s"}`, path), fmt.Sprintf(shown, path, w.code(w.around(5400))), ""
	case roll < 15:
		return "bash", fmt.Sprintf(`{"command":"grep -rn %s src","description":"Look for its callers"}`, w.name()), w.code(w.around(1200)), ""
	case roll < 19:
		before, after := w.code(w.around(150)), w.code(w.around(250))
		return "edit", fmt.Sprintf(`{"file_path":"%s","old_string":"%s","new_string":"%s"}`, path, before, after),
			"The file " + path + " has been updated successfully.",
			fmt.Sprintf(`,"meta":{"diffs":[{"path":"%s","oldText":"%s","newText":"%s"}]}`, path, before, after)
	}
	return "write", fmt.Sprintf(`{"file_path":"%s","content":"%s"}`, path, w.code(w.around(1500))),
		fmt.Sprintf(shown, path, `Created file\n`), `,"meta":{"diffs":[]}`
}

func (w *logWriter) reply(last bool) {
	first, tokens := w.seq, w.prose(w.around(1250), w.chinese)
	if last && w.number%RareEvery == 0 {
		tokens = append(tokens, " "+RareWord+" ", RareChinese)
	}
	for _, token := range tokens {
		w.Said += int64(len(token))
	}
	w.answer(first, "stop", w.stream("text", 0, tokens))
	w.event("step/end", `{%s}`, w.inStep())
	w.event("turn/end", `{"turn":%d,"reason":{"kind":"completed"}}`, w.turn)
	w.flush()
}
