package rules

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

const (
	interruptedPrefix = "interrupted-tool-result-"
	forkedPrefix      = "forked-tool-result-"
)

// calls follows tool calls: those of the open step that have no result yet, and all that ran nested in others.
type calls struct {
	waiting []call
	nested  map[string]nestedCall
}

type call struct {
	id string
	// name and arguments are the reply's JSON.
	name, arguments json.RawMessage
	// startSeq is that of the tool/call event, or -1 while the call has not started.
	startSeq int
}

type nestedCall struct {
	root string
	// sum covers all that its end must repeat.
	sum   uint64
	ended bool
}

func (j *Judge) findCall(id value) int {
	return slices.IndexFunc(j.waiting, func(c call) bool { return id.is(c.id) })
}

func (j *Judge) checkReply() {
	if j.replaces() {
		// DSH 0.1 loads one outside a step, and then fails in every compaction.
		j.report(Marker, j.event, j.asInput(), j.step != 0)
		return
	}
	if j.checkAttempt(); j.format < streamFormat {
		j.checkCitedChunks()
	}
	var ids []string
	for block := range j.message().get("content").members {
		switch id := block.get("id"); {
		case j.isOverBreachLimit():
		case !block.isObject():
			j.report(Message, block, set(block, asText(block)), !block.isNull())
		case !block.get("type").is("tool-call"):
		case !id.isName() || j.findCall(id) >= 0 || slices.ContainsFunc(ids, id.is):
			j.strictBreach(Call, id, set(id, j.newID(block)))
		default:
			ids = append(ids, id.text())
		}
	}
}

func (j *Judge) checkAttempt() {
	j.requireStep()
	if stream := j.data.get("stream"); j.format >= streamFormat && !stream.isArray() {
		j.breach(Message, stream, set(stream, []int{}))
	}
}

func (j *Judge) addReply() {
	j.attempt = attempt{}
	for block := range j.message().get("content").members {
		if block.get("type").is("tool-call") && !j.replaces() {
			j.waiting = append(j.waiting, call{
				id: block.get("id").text(), startSeq: -1,
				name: bytes.Clone(block.get("name").raw()), arguments: bytes.Clone(block.get("arguments").raw()),
			})
		}
	}
}

// repeats compares as JavaScript's === does, under which no two objects are the same.
func repeats(v value, asked json.RawMessage) bool {
	if bytes.Equal(v.raw(), asked) {
		return !v.isObject() && !v.isArray()
	}
	var text string
	return json.Unmarshal(asked, &text) == nil && v.is(text)
}

func (j *Judge) checkCall() {
	id, name, arguments := j.data.get("callId"), j.data.get("name"), j.data.get("arguments")
	at := slices.IndexFunc(j.waiting, func(c call) bool { return c.startSeq < 0 && id.is(c.id) })
	if at < 0 {
		// The reply's id may have been empty or repeated, and have been replaced.
		at = slices.IndexFunc(j.waiting, func(c call) bool { return c.startSeq < 0 && repeats(arguments, c.arguments) })
		if at < 0 {
			j.strictBreach(Call, id, discard)
		} else {
			j.strictBreach(Call, id, set(id, j.waiting[at].id))
		}
		return
	}
	j.requireStep()
	if !repeats(name, j.waiting[at].name) {
		j.strictBreach(Call, name, set(name, j.waiting[at].name).losing())
	}
	if !repeats(arguments, j.waiting[at].arguments) {
		j.strictBreach(Call, arguments, set(arguments, j.waiting[at].arguments).losing())
	}
}

func (j *Judge) startCall() {
	id := j.data.get("callId")
	if at := slices.IndexFunc(j.waiting, func(c call) bool { return c.startSeq < 0 && id.is(c.id) }); at >= 0 {
		j.waiting[at].startSeq = j.NextSeq() - 1
	}
}

// answer is what holds a result's content: the message, or before format 4 its one block.
func (j *Judge) answer() value {
	if j.format >= currentFormat {
		return j.message()
	}
	return j.message().get("content").first()
}

func (j *Judge) checkResult() {
	id := j.message().get("source").get("callId")
	at := j.findCall(id)
	if !id.isName() || at < 0 && !j.replaces() {
		j.checkStray(id)
	}
	if !j.checkAnswer(id) {
		return
	}
	isCloser, isForks := j.data.get("error").get("code").is(notStartedCode), false
	if isCloser && j.format >= currentFormat {
		isForks = j.checkForkCloser(id.text())
	}
	switch {
	case j.replaces():
		j.requireTurn(discard)
	case at < 0:
	case j.waiting[at].startSeq >= 0 || isForks:
		j.requireStep()
	case isCloser:
		j.requireStep()
		j.checkCloser(id.text())
	default:
		data := object{"turn": j.turn, "step": j.step, "callId": id.text(), "name": j.waiting[at].name, "arguments": j.waiting[at].arguments}
		j.strictBreach(Call, j.event, insert(j.write(newEvent{Type: "tool/call", Data: data})))
	}
}

// checkStray first tries the call that the result cites, or for one with no id the first that waits.
func (j *Judge) checkStray(id value) {
	cited := j.event.get("sourceEventSeqs").first().count()
	at := slices.IndexFunc(j.waiting, func(c call) bool { return cited >= 0 && c.startSeq == cited || cited < 0 && !id.isName() })
	switch {
	case at >= 0 && !j.replaces():
		j.report(Call, id, set(id, j.waiting[at].id), id.isName())
	case !id.isName():
		j.breach(StrayResult, id, discard)
	default:
		j.strictBreach(StrayResult, id, discard)
	}
}

func (j *Judge) checkAnswer(id value) (isSound bool) {
	answer, content := j.answer(), j.message().get("content")
	if !content.isArray() {
		return false
	}
	if j.format < currentFormat && (content.length() != 1 || !answer.get("type").is("tool-result")) {
		j.breach(Message, content, set(content, []object{{"type": "tool-result", "content": copied(content)}}))
		return false
	}
	if inner := answer.get("content"); !inner.isArray() {
		j.breach(Message, inner, asContent(inner))
	}
	if own := answer.get("toolCallId"); !own.is(id.text()) {
		j.breach(Message, own, set(own, id.text()))
	}
	switch failed := answer.get("isError"); {
	case j.data.get("error").exists() && !failed.isTrue():
		j.strictBreach(Message, failed, set(failed, true))
	case failed.exists() && !failed.isBool():
		j.strictBreach(Message, failed, remove(failed))
	}
	return true
}

// suffixOf gives the number that ends a closer's id, or -1.
func suffixOf(id value, prefix string) int {
	suffix, found := strings.CutPrefix(id.text(), prefix)
	if number, err := strconv.ParseUint(suffix, 10, 53); found && err == nil && strconv.FormatUint(number, 10) == suffix {
		return int(number)
	}
	return -1
}

func (j *Judge) checkCloser(callID string) {
	id, content, prefix := j.message().get("id"), j.answer().get("content"), interruptedPrefix+callID+"-"
	if suffixOf(id, prefix) < 0 {
		j.strictBreach(Closer, id, set(id, prefix+strconv.Itoa(j.NextSeq())))
	}
	if block := content.first(); content.length() != 1 || !block.get("type").is("text") || !block.get("text").is(notStartedText) {
		j.strictBreach(Closer, content, set(content, textContent(notStartedText)))
	}
	j.checkCloserError()
}

func (j *Judge) checkCloserError() {
	if name := j.data.get("error").get("name"); !name.is(notStartedName) {
		j.strictBreach(Closer, name, set(name, notStartedName))
	}
	if sources := j.event.get("sourceEventSeqs"); sources.exists() && !j.replaces() {
		j.strictBreach(Closer, sources, remove(sources))
	}
}

// checkForkCloser is for the results with which a fork answers its parent's calls. Their ids end in their own seq.
func (j *Judge) checkForkCloser(callID string) (isForks bool) {
	id, content, prefix := j.message().get("id"), j.answer().get("content"), forkedPrefix+callID+"-"
	if !strings.HasPrefix(id.text(), forkedPrefix) {
		return false
	}
	seq := j.NextSeq()
	if j.replaces() {
		seq = j.event.get("sourceEventSeqs").first().count()
	}
	if suffixOf(id, prefix) != seq {
		j.breach(Closer, id, set(id, prefix+strconv.Itoa(seq)))
	}
	if block := content.first(); content.length() != 1 || !block.get("type").is("text") || !block.get("text").isString() {
		j.breach(Closer, content, set(content, textContent(notStartedText)))
	}
	j.checkCloserError()
	return true
}

func (j *Judge) answerCall() {
	if at := j.findCall(j.message().get("source").get("callId")); at >= 0 && !j.replaces() {
		j.waiting = slices.Delete(j.waiting, at, at+1)
	}
}

func (j *Judge) nestedCall() nestedCall {
	own := nestedCall{root: j.data.get("rootCallId").text()}
	for _, key := range [...]string{"parentCallId", "name", "arguments"} {
		own.sum = own.sum*31 + j.data.get(key).hash(value{})
	}
	return own
}

func (j *Judge) checkNestedStart() {
	id, root, parent := j.data.get("subCallId"), j.data.get("rootCallId"), j.data.get("parentCallId")
	_, repeated := j.nested[id.text()]
	if j.requireTurn(discard); repeated || !id.isName() || !root.isName() || !parent.is(root.text()) && j.nested[parent.text()].root != root.text() {
		j.strictBreach(NestedCall, id, discard)
	}
}

func (j *Judge) startNested() { put(&j.nested, j.data.get("subCallId").text(), j.nestedCall()) }

func (j *Judge) checkNestedEnd() {
	id := j.data.get("subCallId")
	if j.requireTurn(discard); j.nested[id.text()] != j.nestedCall() {
		j.strictBreach(NestedCall, id, discard)
	}
}

func (j *Judge) endNested() {
	put(&j.nested, j.data.get("subCallId").text(), nestedCall{root: j.data.get("rootCallId").text(), ended: true})
}

// put makes a map when it is first needed, as most logs need few.
func put[K comparable, V any](into *map[K]V, key K, v V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = v
}
