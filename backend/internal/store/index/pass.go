package index

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// maxCallBytes bounds the unanswered calls that a Record carries. With more, the next pass starts over.
const maxCallBytes = 1 << 20

// pass takes a log's lines into a Record and into blocks. It looks only at the events that hold what it needs.
type pass struct {
	*Record
	// emit is nil when only the title and the tokens are wanted. Such a Record must not be stored.
	emit    func(*Block)
	block   Block
	passage Passage
	// inherited is about the line that is being added.
	inherited bool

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
		p.add(line)
	})
	if fsx.IsUnreadable(err) || ctx.Err() != nil {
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
	// Whatever is read from text points into the line, so that nothing is copied unless it is kept.
	text := unsafe.String(unsafe.SliceData(line), len(line))
	kind := gjson.Get(text, "type").Str
	p.Damaged = p.Damaged || kind == "" || !strings.HasSuffix(text, "}")
	if p.seed.Add(kind, line) {
		p.tally = tally{model: p.model}
	}
	p.inherited, p.passage.Inherited = p.seed.Inherits(kind, line), p.seed.IsCopied(kind, line)
	if p.emit != nil {
		if input := p.speakers.Add(kind, line); input.IsPrompt() {
			p.addText(Prompt, input.Text())
		}
	}
	if sessionlog.Summarizes(kind) {
		p.Damaged = p.Fold(line) != nil || p.Damaged
	}
	switch kind {
	case event.Header:
		p.subagent = gjson.Get(text, "origin").Str == sessionlog.OriginSubagent
	case "turn/start":
		p.turn = max(gjson.Get(text, "data.turn").Int(), 0)
		p.closeStep()
	case "step/end":
		p.closeStep()
	case "request/context":
		p.setModel(gjson.Get(text, "data.model").Str)
	case "assistant/chunk":
		if strings.Contains(text, `"usage"`) && gjson.Get(text, "data.chunk.type").Str == "usage" {
			p.streamed = p.spending(text, gjson.Get(text, "data.chunk.usage"), p.model)
		}
	case "llm/retry":
		p.endStep()
	case "assistant/message":
		p.reply(text, event.Message(kind, line))
	case "assistant/attempt":
		if reports := gjson.Get(text, "data.stream.#.chunk.usage").Array(); len(reports) > 0 {
			p.tally.add(p.spending(text, reports[len(reports)-1], p.model))
		}
	case "compaction/summary", "compact/summary":
		p.tally.add(p.spending(text, gjson.Get(text, "data.usage"), cmp.Or(gjson.Get(text, "data.model").Str, p.model)))
	default:
		if p.emit != nil {
			p.followFiles(kind, line)
		}
	}
}

func (p *pass) closeStep() {
	p.endStep()
	p.stepCalls = p.stepCalls[:0]
}

func (p *pass) reply(line string, message gjson.Result) {
	if p.emit != nil {
		p.addText(Reply, event.Text(message.Get("content"), "\n"))
	}
	p.setModel(message.Get("source.model").Str)
	if usage := gjson.Get(line, "data.usage"); usage.IsObject() {
		p.streamed = Spending{}
		p.tally.add(p.spending(line, usage, p.model))
	}
}

func (p *pass) spending(line string, usage gjson.Result, model string) Spending {
	at := cmp.Or(gjson.Get(line, "time").Int(), p.createdAt)
	// A fork of a fork may be read, or cut short, before its last cut.
	if p.inherited || p.seed.Count > 0 && at < p.createdAt {
		return Spending{}
	}
	count := func(key string) int64 { return max(usage.Get(key).Int(), 0) }
	return Spending{At: at - at%Slot, Model: model, Tokens: Tokens{
		count("inputTokens"), count("outputTokens"), count("cacheReadTokens"), count("cacheWriteTokens"),
	}}
}

func (p *pass) followFiles(kind string, line []byte) {
	switch {
	case kind == "working-directory/change" || kind == "workspace-root/change":
		p.entered = string(line)
		p.files.Add(line)
	case event.IsCall(kind):
		if !filecalls.ChangesFiles(event.CallOf(line).Tool) {
			return
		}
		p.files.Add(line)
		if len(p.stepCalls) <= maxCallBytes {
			p.stepCalls = append(append(p.stepCalls, line...), '\n')
		}
	case event.IsResult(kind) && len(p.stepCalls) > 0:
		for _, change := range p.files.Add(line) {
			path := p.moves().Locate(change.Path, change.Time)
			// People type a Windows path with either slash.
			for _, spelled := range [...]string{path, strings.ReplaceAll(path, `\`, "/")} {
				if !p.written[spelled] {
					p.written[spelled] = true
					p.addText(File, spelled)
				}
			}
		}
	}
}

// addText keeps a text. What a subagent inherited is left out, since its parent is always there to be found.
func (p *pass) addText(kind Kind, text string) {
	if text == "" || p.subagent && p.inherited {
		return
	}
	p.passage.Kind, p.passage.Turn = kind, int(p.turn)
	for part := range Parts(text) {
		if len(part) == len(text) {
			p.passage.Set(withVariants(kind, part))
		} else {
			p.passage.Set(withoutVariantMarks(part))
		}
		if p.block.add(&p.passage); len(p.block.Text) >= blockBytes {
			p.flush()
		}
	}
}

func (p *pass) flush() {
	if len(p.block.Text) > 0 {
		p.emit(&p.block)
		p.block = Block{Text: p.block.Text[:0], table: p.block.table[:0]}
	}
}
