package rollback

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/store/snapshot"
)

type object = map[string]any

// Who saves snapshots of an agent's changes.
const (
	nobody    = "nobody"
	forge     = "forge"
	lateForge = "forge, after the tool"
	ourBridge = "bridge"
)

// agent changes files and writes a log as DSH does. The test with real DSH holds the same cases against the original.
type agent struct {
	*world
	id, dir string
	turn    int
	seq     int64
	saver   string
	// skims makes it read only a file's first line, and nested makes it call from run_code, which logs no hunks.
	skims, nested bool
	// seen is each file as it last saw it. DSH makes it read one that has changed since.
	seen map[string]string
}

func (w *world) agent(id, saver string, header ...object) *agent {
	a := &agent{world: w, id: id, saver: saver, seen: map[string]string{}}
	line := object{"type": "session", "version": 0, "id": id, "createdAt": w.tick(), "cwd": w.project, "delegationDepth": 0}
	for _, more := range header {
		maps.Copy(line, more)
	}
	a.dir, w.current = w.home.SessionFolder(line["cwd"].(string), id), nil
	a.append("session.jsonl", line)
	return a
}

func (a *agent) append(name string, line object) {
	path := filepath.Join(a.dir, name)
	require.NoError(a.t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(a.t, err)
	defer file.Close()
	require.NoError(a.t, json.NewEncoder(file).Encode(line))
}

func (a *agent) event(kind string, data object) {
	a.append("session.jsonl", object{"type": kind, "seq": a.seq, "time": a.tick(), "data": data})
	a.seq++
}

// prompt begins a turn, and gives the point before it.
func (a *agent) prompt() int64 {
	a.turn++
	a.event("turn/start", object{"turn": a.turn})
	return a.steer()
}

func (a *agent) steer() int64 {
	a.event("user/message", object{"id": fmt.Sprint("m", a.seq), "role": "user", "source": object{"kind": "user"}})
	return a.seq - 1
}

// call logs a call, does its work, and logs the answer, which is an error if it is empty.
func (a *agent) call(tool string, arguments object, work func(id string) (answer string, diffs []object)) {
	id := fmt.Sprint(a.id, "-call-", a.seq)
	if a.nested {
		a.event("tool/code-dispatch-start", object{"rootCallId": "code", "subCallId": id, "name": tool, "arguments": arguments})
	} else {
		encoded, _ := json.Marshal(arguments)
		a.event("tool/call", object{"turn": a.turn, "callId": id, "name": tool, "arguments": string(encoded)})
	}
	answer, diffs := work(id)
	result := object{"type": "tool-result", "toolCallId": id, "isError": answer == "", "content": []object{{"type": "text", "text": answer}}}
	if a.nested {
		a.event("tool/code-dispatch", object{"subCallId": id, "isError": answer == "", "content": result["content"]})
	} else {
		a.event("tool/result", object{"turn": a.turn, "message": object{"content": []object{result}}, "meta": object{"diffs": diffs}})
	}
}

func (a *agent) read(name string) {
	seen, known := a.seen[name]
	if data := a.get(name); data != gone && (!known || seen != data) {
		a.seen[name] = data
		a.call("read", object{"file_path": name}, func(string) (string, []object) {
			lines := filecalls.Lines(plain(data))
			footer := fmt.Sprintf("(End of file - total %d lines)", len(lines))
			if a.skims && len(lines) > 1 {
				lines, footer = lines[:1], "(Showing lines 1-1 of many. Use offset=2 to continue.)"
			}
			for i, line := range lines {
				lines[i] = fmt.Sprint(i+1, ": ", line)
			}
			return fmt.Sprintf("<path>%s</path>\n<type>file</type>\n<content>\n%s\n%s\n</content>", a.path(name), filecalls.Join(lines), footer), nil
		})
	}
}

// save changes a file inside a call, with the snapshot that its saver would take.
func (a *agent) save(tool, id, name, after string) (before string) {
	before = a.get(name)
	record := object{"seq": a.seq - 1, "turn": a.turn, "time": a.clock, "tool": tool, "path": a.path(name)}
	a.put(name, after)
	a.seen[name] = after
	if a.saver == nobody || a.saver != ourBridge && a.nested {
		return before
	}
	copied := before
	if a.saver == lateForge {
		copied = after
	}
	if record["blob"] = nil; copied != gone {
		record["blob"] = sumOf(copied)
		a.put(filepath.Join(a.dir, snapshot.FolderName, "blobs", sumOf(copied)), copied)
	}
	if a.saver == ourBridge {
		if record["callId"], record["after"] = id, sumOf(after); after == gone {
			record["after"] = nil
		}
	}
	a.append(snapshot.FolderName+"/manifest.jsonl", record)
	return before
}

func (a *agent) write(name, content string) {
	a.read(name)
	a.call("write", object{"file_path": name, "content": content}, func(id string) (string, []object) {
		const answer = "<path>%s</path>\n<type>file</type>\n<content>\n%s file\n</content>"
		if before := a.save("write", id, name, content); before != gone {
			return fmt.Sprintf(answer, a.path(name), "Updated"), diffsOf(name, before, content)
		}
		return fmt.Sprintf(answer, a.path(name), "Created"), nil
	})
}

func (a *agent) edit(name, from, to string, all ...bool) {
	a.read(name)
	a.call("edit", object{"file_path": name, "old_string": from, "new_string": to, "replace_all": len(all) > 0}, func(id string) (string, []object) {
		before := a.get(name)
		if count := strings.Count(plain(before), from); before == gone || count == 0 || count > 1 && len(all) == 0 {
			return "", nil
		}
		after := strings.ReplaceAll(plain(before), from, to)
		if 2*strings.Count(before, "\r\n") > strings.Count(before, "\n") {
			after = withCRLF(after)
		}
		a.save("edit", id, name, after)
		return "The file " + a.path(name) + " has been updated successfully.", diffsOf(name, before, after)
	})
}

func (a *agent) replace(name, from, to string) {
	a.useEditor(name, object{"command": "str_replace", "old_str": from, "new_str": to}, func(text string) (string, bool) {
		return strings.Replace(text, from, to, 1), strings.Count(text, from) == 1
	})
}

func (a *agent) insert(name string, after int, text string) {
	a.useEditor(name, object{"command": "insert", "insert_line": after, "new_str": text}, func(old string) (string, bool) {
		lines := strings.Split(old, "\n")
		return strings.Join(slices.Insert(lines, min(after, len(lines)), text), "\n"), after <= len(lines)
	})
}

func (a *agent) useEditor(name string, arguments object, change func(string) (string, bool)) {
	a.read(name)
	arguments["path"] = a.path(name)
	a.call("str_replace_editor", arguments, func(id string) (string, []object) {
		after, done := change(strings.TrimPrefix(a.get(name), byteOrderMark))
		if !done || a.get(name) == gone {
			return "", nil
		}
		a.save("str_replace_editor", id, name, after)
		return "The file " + a.path(name) + " has been edited successfully.", nil
	})
}

// patch logs a patch whose effects are given as names and contents in turn.
func (a *agent) patch(text string, effects ...string) {
	a.call("apply_patch", object{"input": "*** Begin Patch\n" + text + "*** End Patch"}, func(id string) (_ string, diffs []object) {
		for effect := range slices.Chunk(effects, 2) {
			if before := a.save("apply_patch", id, effect[0], effect[1]); before != gone && !strings.Contains(text, "Move to") {
				diffs = append(diffs, diffsOf(effect[0], before, strings.TrimPrefix(effect[1], gone))...)
			}
		}
		return "Success. Updated the following files:", diffs
	})
}

func diffsOf(name, before, after string) (diffs []object) {
	for _, text := range strings.Split("\n"+filecalls.Unified(plain(before), withLF(after), 3), "\n@@")[1:] {
		var sides [2][]string
		for _, line := range filecalls.Lines(text + "\n")[1:] {
			for side, marks := range []string{" -", " +"} {
				if line != "" && strings.Contains(marks, line[:1]) {
					sides[side] = append(sides[side], line[1:])
				}
			}
		}
		diff := object{"path": name, "oldText": nil, "newText": strings.Join(sides[1], "\n")}
		if sides[0] != nil {
			diff["oldText"] = strings.Join(sides[0], "\n")
		}
		diffs = append(diffs, diff)
	}
	return diffs
}

// numbered is a text of distinct lines, long enough for hunks not to span it.
func numbered(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %02d\n", i)
	}
	return text.String()
}
