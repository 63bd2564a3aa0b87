package sample

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/store/snapshot"
)

const turnGap = 7 * time.Minute

// conversation writes a conversation's folder, and gives its cache record.
func (b *builder) conversation(c Conversation) object {
	cwd, lastPrompt := filepath.Join(b.workspaces, c.Folder), b.now.Add(-c.Idle)
	created := lastPrompt.Add(-time.Duration(c.Turns) * turnGap)
	log := logWriter{Conversation: c, noise: rand.NewChaCha8(sha256.Sum256([]byte(c.ID))), at: created, cwd: cwd}
	log.header(cwd)
	for turn := 1; turn <= c.Turns && !c.Blank; turn++ {
		log.at = created.Add(time.Duration(turn) * turnGap)
		log.turn(turn)
	}
	if !c.Ghost {
		dir := b.home.SessionFolder(cwd, c.ID)
		b.mkdir(cwd)
		b.write(filepath.Join(dir, sessionlog.Name{Format: c.Format, Compressed: !c.Plain}.String()), log.file)
		for _, name := range slices.Concat(c.Creates, c.Edits) {
			b.write(filepath.Join(cwd, name), []byte(FileText(name)))
		}
		b.snapshots(filepath.Join(dir, snapshot.FolderName), cwd, &log)
		b.age(dir, lastPrompt)
	}

	identity := object{"createdAt": created.UnixMilli(), "cwd": cwd}
	if c.Format > 0 {
		identity["formatVersion"], identity["isSeeded"] = c.Format, c.ForkOf != ""
	}
	listing := object{"blank": c.Blank, "lastPromptAt": nil}
	var title any
	if !c.Blank && !c.Unprompted {
		listing["lastPromptAt"], title = lastPrompt.UnixMilli(), log.title()
	}
	row := func(value any) object { return object{"ver": 1, "seq": log.seq - 1, "val": value} }
	return object{"identity": identity, "rows": object{"title": row(title), "sessionListMetadata": row(listing)}}
}

func (b *builder) snapshots(folder, cwd string, log *logWriter) {
	var manifest []byte
	for i := range log.Snapshots {
		blob := []byte(log.filler(cmp.Or(log.SnapshotBytes, 200)))
		name := fmt.Sprintf("%x", sha256.Sum256(blob))
		b.write(filepath.Join(folder, "blobs", name), blob)
		manifest = appendLine(manifest, object{
			"seq": log.seq - 1, "turn": log.Turns, "time": log.at.UnixMilli(), "tool": "edit",
			"path": filepath.Join(cwd, fmt.Sprintf("file-%d.txt", i+1)), "blob": name,
		})
	}
	if manifest != nil {
		b.write(filepath.Join(folder, "manifest.jsonl"), manifest)
	}
}

type logWriter struct {
	Conversation
	noise *rand.ChaCha8
	cwd   string
	at    time.Time
	seq   int
	// lines wait for the next frame.
	lines, file []byte
}

func (w *logWriter) title() string { return cmp.Or(w.Title, "About "+w.ID) }

func (w *logWriter) header(cwd string) {
	header := object{
		"type": "session", "version": w.Format, "id": w.ID, "createdAt": w.at.UnixMilli(), "cwd": cwd,
		"delegationDepth": 0, "agentPreset": "standard",
	}
	if w.Format >= 2 {
		header["isSeeded"] = w.ForkOf != ""
	}
	if w.Owner != "" {
		header["parentSession"], header["origin"], header["delegationDepth"] = w.Owner, sessionlog.OriginSubagent, 1
	} else if w.ForkOf != "" {
		header["parentSession"] = w.ForkOf
	}
	w.lines = appendLine(nil, header)
	w.flush()
	if header["isSeeded"] == true {
		w.event("session/end-seed", object{"inherited": true}, false)
		w.flush()
	}
}

func (w *logWriter) turn(turn int) {
	step := object{"turn": turn, "step": 1}
	w.event("turn/start", object{"turn": turn}, false)
	w.event("step/start", step, false)
	if turn == 1 && w.Format >= 3 {
		system := w.message("system", "Be brief.", w.producer("system-prompt", "@deepseek-ai/dsh-system-prompt"))
		w.event("system/message", object{"turn": turn, "step": 1, "message": system}, true)
	}
	prompt, source := "Thanks. Please carry on from there.", object{"kind": "user"}
	if turn == 1 || w.Readable {
		prompt = exchangeOf(w.title(), turn).prompt
	}
	if w.Unprompted {
		prompt, source = "A plugin started this turn.", w.producer("plugin:sample", "sample")
	}
	w.event("user/message", w.message("user", prompt, source), true)
	if turn == 1 && !w.Unprompted {
		w.event("session/title", object{"title": w.title(), "messageSeqs": []int{w.seq - 1}, "source": object{"kind": "fallback"}}, false)
	}
	w.flush()
	if w.Open && turn == w.Turns {
		return
	}
	if turn == 1 {
		w.changeFiles(step)
	}
	reply, usage := w.reply(turn)
	w.answer(object{"turn": turn, "step": step["step"], "message": reply, "usage": usage})
	w.event("step/end", step, false)
	w.event("turn/end", object{"turn": turn, "reason": object{"kind": "completed"}}, false)
	w.flush()
}

// producer is the source of a message that no human wrote. Before format 4, each was a plugin.
func (w *logWriter) producer(kind, plugin string) object {
	if w.Format < 4 {
		return object{"kind": "plugin", "plugin": plugin}
	}
	return object{"kind": kind}
}

func (w *logWriter) answer(data object) {
	if w.Format >= 2 {
		data["stream"] = []object{}
	}
	w.event("assistant/message", data, true)
}

func (w *logWriter) reply(turn int) (message, usage object) {
	if w.Readable {
		return w.readableReply(turn)
	}
	return w.message("assistant", "This reply is invented. "+w.filler(w.ReplyBytes), fromModel), object{"inputTokens": 900 * turn, "outputTokens": 150}
}

func (w *logWriter) message(role, text string, source object) object {
	return object{"id": fmt.Sprint("message-", w.seq), "role": role, "content": []object{{"type": "text", "text": text}}, "source": source}
}

func (w *logWriter) event(kind string, data object, onSurface bool) {
	event := object{"type": kind, "seq": w.seq, "time": w.at.UnixMilli(), "data": data}
	if onSurface {
		event["surfaceOp"] = "append"
	}
	w.lines, w.seq = appendLine(w.lines, event), w.seq+1
}

func (w *logWriter) flush() {
	if w.Plain {
		w.file = append(w.file, w.lines...)
	} else {
		w.file = sessionlog.AppendFrame(w.file, w.lines)
	}
	w.lines = nil
}

// filler is text that hardly compresses.
func (w *logWriter) filler(size int) string {
	random := make([]byte, size*3/4)
	_, _ = w.noise.Read(random)
	return base64.StdEncoding.EncodeToString(random)
}

func appendLine(lines []byte, value object) []byte {
	text, _ := json.Marshal(value)
	return append(append(lines, text...), '\n')
}
