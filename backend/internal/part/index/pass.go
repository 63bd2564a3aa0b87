package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
)

// maxCallBytes bounds the unanswered calls that a Record carries. With more, the next pass starts over.
const maxCallBytes = 1 << 20

// pass takes a log's lines into a Record and into blocks. It looks only at the events that hold what it needs.
type pass struct {
	*Record
	emit    func(*Block)
	block   Block
	passage Passage
	decoded int64

	files filecalls.Reader
	moves func() moves.History
	// stepCalls is Record.calls while the pass runs.
	stepCalls []byte
	written   map[string]bool
}

// run reads from the Record's cursor to the end of the log. Damage is no error: it is noted.
func (p *pass) run(ctx context.Context, log Log) error {
	p.resume(log)
	last := sessionlog.Place{Frame: -1}
	end, err := sessionlog.Salvage(ctx, log.Path, p.End.Cursor, func(line []byte, at sessionlog.Place) {
		last = at
		p.decoded += int64(len(line)) + 1
		p.add(line)
	})
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	p.flush()
	p.End, p.Damaged, p.calls = end, p.Damaged || err != nil, ""
	// A later pass would meet the whole lines of a torn frame again.
	if p.resumable = last.Frame < end.Cursor.Offset && len(p.stepCalls) <= maxCallBytes; p.resumable {
		p.calls = string(p.stepCalls)
	}
	return nil
}

func (p *pass) resume(log Log) {
	p.stamp, p.createdAt, p.cwd, p.written = log.Stamp, log.CreatedAt, log.Cwd, map[string]bool{}
	p.moves = sync.OnceValue(func() moves.History {
		// Without the record, paths stay as the log has them.
		history, _ := moves.Read(filepath.Dir(log.Path))
		return history
	})
	p.files.Cwd = func(at int64) string { return cmp.Or(p.moves().Cwd(at), log.Cwd) }
	p.files.Add([]byte(p.entered))
	p.stepCalls = []byte(p.calls)
	for call := range bytes.Lines(p.stepCalls) {
		p.files.Add(call)
	}
}

func (p *pass) add(line []byte) {
	// Whatever is read from event points into the line, so that nothing is copied unless it is kept.
	event := unsafe.String(unsafe.SliceData(line), len(line))
	kind := gjson.Get(event, "type").Str
	p.Damaged = p.Damaged || kind == "" || !strings.HasSuffix(event, "}")
	switch kind {
	case "session":
		p.seedLength, p.seeding = gjson.Get(event, "seedLength").Int(), gjson.Get(event, "isSeeded").Bool()
		p.subagent = gjson.Get(event, "origin").Str == sessionlog.OriginSubagent
	case "session/end-seed":
		if gjson.Get(event, "data.inherited").Bool() {
			p.ledger, p.seeding = ledger{model: p.model}, false
		}
	case "turn/start":
		p.turn = max(gjson.Get(event, "data.turn").Int(), 0)
		p.closeStep()
		p.summarize(line)
	case "step/end":
		p.closeStep()
	case "turn/end", "session/title", "agent/inbox/spliced":
		p.summarize(line)
	case "user/message", "steering/message":
		p.summarize(line)
		message := gjson.Get(event, surface.UserMessagePath(kind, line))
		// A rewind's marker may claim to be the user's, but it replaces.
		if message.Get("source.kind").Str == "user" && !gjson.Get(event, "surfaceOp").IsObject() {
			p.say(Prompt, event, TextOf(message.Get("content")))
		}
	case "request/context":
		p.ask(gjson.Get(event, "data.model").Str)
	case "assistant/chunk":
		if strings.Contains(event, `"usage"`) && gjson.Get(event, "data.chunk.type").Str == "usage" {
			p.streamed = p.spending(event, gjson.Get(event, "data.chunk.usage"), p.model)
		}
	case "llm/retry":
		p.endStep()
	case "assistant/message":
		p.reply(event)
	case "assistant/attempt":
		if reports := gjson.Get(event, "data.stream.#.chunk.usage").Array(); len(reports) > 0 {
			p.ledger.add(p.spending(event, reports[len(reports)-1], p.model))
		}
	case "compaction/summary", "compact/summary":
		p.ledger.add(p.spending(event, gjson.Get(event, "data.usage"), cmp.Or(gjson.Get(event, "data.model").Str, p.model)))
	default:
		p.followFiles(kind, event, line)
	}
}

func (p *pass) summarize(line []byte) { p.Damaged = p.Fold(line) != nil || p.Damaged }

func (p *pass) closeStep() {
	p.endStep()
	p.stepCalls = p.stepCalls[:0]
}

func (p *pass) reply(event string) {
	message := gjson.Get(event, "data.message")
	if !message.Exists() {
		message = gjson.Get(event, "data")
	}
	p.say(Reply, event, TextOf(message.Get("content")))
	p.ask(message.Get("source.model").Str)
	if usage := gjson.Get(event, "data.usage"); usage.IsObject() {
		p.streamed = Spending{}
		p.ledger.add(p.spending(event, usage, p.model))
	}
}

func (p *pass) inherits(event string) bool {
	return p.seedLength > 0 && gjson.Get(event, "seq").Int() < p.seedLength
}

func (p *pass) spending(event string, usage gjson.Result, model string) Spending {
	if p.inherits(event) {
		return Spending{}
	}
	return spendingOf(usage, model, cmp.Or(gjson.Get(event, "time").Int(), p.createdAt))
}

func (p *pass) followFiles(kind, event string, line []byte) {
	switch kind {
	case "working-directory/change", "workspace-root/change":
		p.entered = string(line)
		p.files.Add(line)
	case "tool/call", "tool/code-dispatch-start", "tool/ptc-dispatch-start":
		if !filecalls.ChangesFiles(gjson.Get(event, "data.name").Str) {
			return
		}
		p.files.Add(line)
		if len(p.stepCalls) <= maxCallBytes {
			p.stepCalls = append(append(p.stepCalls, line...), '\n')
		}
	case "tool/result", "tool/code-dispatch", "tool/ptc-dispatch":
		if len(p.stepCalls) == 0 {
			return
		}
		for _, change := range p.files.Add(line) {
			path := p.moves().Locate(change.Path, change.Time)
			// People type a Windows path with either slash.
			for _, spelled := range [...]string{path, strings.ReplaceAll(path, `\`, "/")} {
				if !p.written[spelled] {
					p.written[spelled] = true
					p.say(File, event, spelled)
				}
			}
		}
	}
}

// say keeps a text. What a subagent inherited is left out, since its parent is always there to be found.
func (p *pass) say(kind Kind, event, text string) {
	if text == "" || p.subagent && (p.seeding || p.inherits(event)) {
		return
	}
	p.passage.Kind, p.passage.Turn = kind, int(p.turn)
	p.passage.Set(text)
	if p.block.add(&p.passage); len(p.block.Text) >= blockBytes {
		p.flush()
	}
}

func (p *pass) flush() {
	if len(p.block.Text) > 0 {
		p.emit(&p.block)
		p.block = Block{Text: p.block.Text[:0], table: p.block.table[:0]}
	}
}

// TextOf joins the text blocks of a message's content, those inside a tool's result too.
func TextOf(content gjson.Result) string {
	var texts []string
	for _, block := range content.ForEach {
		switch block.Get("type").Str {
		case "text":
			texts = append(texts, block.Get("text").Str)
		case "tool-result":
			texts = append(texts, TextOf(block.Get("content")))
		}
	}
	return strings.Join(texts, "\n")
}
