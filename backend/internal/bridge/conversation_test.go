package bridge

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

// marker plans a rewind from the message with one text up to the message with another, or to the end.
// DSH's history has the events that would close a crashed turn, so the surface does too.
func (b *bridged) marker(t *testing.T, id, from, before string) Marker {
	t.Helper()
	marker := Marker{ID: "rewind-" + from, Text: "Taken back."}
	seqOf := map[string]int64{}
	for _, event := range b.History(id) {
		switch op := event.SurfaceOp.(type) {
		case string:
			marker.Surface = append(marker.Surface, int64(event.Seq))
		case object:
			at := func(end string) int { return slices.Index(marker.Surface, int64(op[end].(float64))) }
			marker.Surface = slices.Replace(marker.Surface, at("start"), at("end")+1, int64(event.Seq))
		}
		if event.Type == "user/message" {
			seqOf[event.Data["content"].([]any)[0].(object)["text"].(string)] = int64(event.Seq)
		}
	}
	require.Contains(t, seqOf, from)
	marker.Start, marker.End = seqOf[from], marker.Surface[len(marker.Surface)-1]
	if before != "" {
		marker.End = marker.Surface[slices.Index(marker.Surface, seqOf[before])-1]
	}
	return marker
}

// lastRequest gives all that the model saw in its latest step.
func (b *bridged) lastRequest() string {
	requests := b.Model().Requests()
	return requests[len(requests)-1].Body
}

func (b *bridged) count(id, eventType string) (count int) {
	for _, event := range b.History(id) {
		if event.Type == eventType {
			count++
		}
	}
	return count
}

func TestRewindInARealDSH(t *testing.T) {
	t.Parallel()
	b, ctx := startBridged(t), t.Context()
	remembered := func(id string) []string {
		b.Say(id, "What do you remember?")
		return slices.DeleteFunc([]string{"Apples", "Beans", "Cherries", "Dates", "Crashing", "Taken back."},
			func(text string) bool { return !strings.Contains(b.lastRequest(), text) })
	}
	id := b.converse("Apples")
	b.Say(id, "Beans")
	stale := b.marker(t, id, "Beans", "")
	b.Say(id, "Cherries")
	b.Say(id, "Dates")
	requireRefused(t, b.Rewind(ctx, id, stale), "bridge-log-changed")

	good := b.marker(t, id, "Dates", "")
	for code, spoil := range map[string][]func(*Marker){
		"bridge-log-changed": {func(m *Marker) { m.Format = 4 }},
		"bridge-bad-request": {
			func(m *Marker) { m.ID = "a-prompt" },
			func(m *Marker) { m.Text = " " },
			func(m *Marker) { m.Start, m.End = m.End, m.Start },
			func(m *Marker) { m.Start = 0 },
		},
	} {
		for _, change := range spoil {
			bad := good
			change(&bad)
			requireRefused(t, b.Rewind(ctx, id, bad), code)
		}
	}
	requireRefused(t, b.Rewind(ctx, "absent", good), "bridge-refused")

	messages := b.count(id, "user/message")
	for range 2 {
		require.NoError(t, b.Rewind(ctx, id, good))
	}
	assert.Equal(t, messages+1, b.count(id, "user/message"))
	assert.Equal(t, []string{"Apples", "Beans", "Cherries", "Taken back."}, remembered(id))

	crashed := b.converse("Apples")
	b.Model().Next(dshtest.Question("Which one?", "This", "That"))
	b.Prompt(crashed, "Crashing")
	b.Await("the question", func() bool { return b.count(crashed, "tool/call") == 1 })
	requireBusy(t, b.Rewind(ctx, crashed, b.marker(t, crashed, "Crashing", "")), crashed, "turn")

	require.NoError(t, b.Rewind(ctx, id, b.marker(t, id, "Beans", "Cherries")))
	b.Kill()
	b.boot(t)
	assert.Equal(t, []string{"Apples", "Cherries", "Taken back."}, remembered(id), "the answer came after the write")

	require.NoError(t, b.Archive(ctx, crashed))
	require.NoError(t, b.Rewind(ctx, crashed, b.marker(t, crashed, "Crashing", "")))
	assert.Equal(t, []string{crashed}, b.Workspaces().Archived)
	b.Stop()
	b.boot(t)
	assert.Equal(t, []string{"Apples", "Taken back."}, remembered(crashed))
	assert.NotContains(t, b.lastRequest(), `"role":"tool"`)
	for _, session := range []string{id, crashed} {
		b.Command(session, "/compact")
		assert.Equal(t, 1, b.count(session, "compaction/summary"))
	}
}

func picture(t *testing.T, width int) []byte {
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 8))))
	return encoded.Bytes()
}

func TestPromptInARealDSH(t *testing.T) {
	t.Parallel()
	b, ctx := startBridged(t), t.Context()
	id := b.CreateSession(dshtest.NewSession{WorkspaceID: b.workspace})
	notes := Prompt{ID: "once", Text: "The brief", Attachments: []Attachment{{"notes.txt", []byte("\ufeff备注")}}}
	require.NoError(t, b.CheckPrompt(ctx, id, notes))
	assert.Zero(t, b.count(id, "turn/start"))
	for range 2 {
		require.NoError(t, b.Client.Prompt(ctx, id, notes))
		b.WaitIdle(id)
	}
	assert.Equal(t, 1, b.count(id, "turn/start"))
	assert.Regexp(t, `The brief.*notes\.txt.*>\\n备注`, b.lastRequest())

	photo := Prompt{Attachments: []Attachment{{"photo", picture(t, 8)}}}
	for code, prompt := range map[string]Prompt{
		"bridge-prompt-empty":     {Text: " \n"},
		"bridge-prompt-long":      {Text: strings.Repeat("x", MaxPromptBytes+1)},
		"bridge-prompt-many":      {Attachments: make([]Attachment, MaxAttachments+1)},
		"bridge-attachment-large": {Attachments: []Attachment{{"big", make([]byte, MaxAttachmentBytes+1)}}},
		"bridge-attachment-kind":  {Attachments: []Attachment{{"gbk.txt", []byte("\xb1\xb8\xd7\xa2")}}},
		"bridge-prompt-no-images": photo,
	} {
		requireRefused(t, b.CheckPrompt(ctx, id, prompt), code)
		requireRefused(t, b.Client.Prompt(ctx, id, prompt), code)
	}
	require.NoError(t, b.Archive(ctx, id))
	requireRefused(t, b.CheckPrompt(ctx, id, notes), "bridge-prompt-archived")
	require.NoError(t, b.Unarchive(ctx, id))

	var models struct{ Current struct{ Model string } }
	b.Call("session.models", object{"sessionId": id}, &models)
	settings := "llm-deepseek:\n  models:\n    - id: " + models.Current.Model + "\n      inputModalities: [text, image]\n"
	require.NoError(t, os.WriteFile(b.home.Join("settings.yaml"), []byte(settings), 0o600))
	b.Await("the model to see", func() bool { return b.CheckPrompt(ctx, id, photo) == nil })
	tooWide := Prompt{Attachments: []Attachment{{"wide.png", picture(t, 9000)}}}
	requireRefused(t, b.CheckPrompt(ctx, id, tooWide), "bridge-attachment-refused")
	refusals, err := b.RefuseAttachments(ctx, id, slices.Concat(tooWide.Attachments, notes.Attachments, []Attachment{{"a.zip", []byte("PK\x00")}}, photo.Attachments))
	require.NoError(t, err)
	assert.ErrorIs(t, refusals[0], wording.Kind("bridge-attachment-refused"))
	assert.ErrorIs(t, refusals[2], wording.Kind("bridge-attachment-kind"))
	assert.Equal(t, []*wording.Reason{nil, nil}, []*wording.Reason{refusals[1], refusals[3]})
	release, err := b.Hold(ctx, []string{id})
	require.NoError(t, err)
	release()
	require.NoError(t, b.Client.Prompt(ctx, id, photo))
	b.WaitIdle(id)
	assert.Contains(t, b.lastRequest(), base64.StdEncoding.EncodeToString(photo.Attachments[0].Data))
}

func TestSecondGenerationConversations(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "web"), t.Context()
	f.do(`[dsh.store('a'), dsh.store('newer', {version: 5}), dsh.activity.a = ['schedule', 'job']]`)
	marker := Marker{ID: "rewind-1", Text: "Taken back.", Format: 4, Surface: []int64{0, 1, 2, 3, 4}, End: 4}
	requireBusy(t, f.Rewind(ctx, "a", marker), "a", "job")
	f.do(`dsh.activity.a.pop()`)
	requireRefused(t, f.Rewind(ctx, "a", marker), "bridge-bad-request")
	marker.Start = 3
	requireRefused(t, f.Rewind(ctx, "newer", marker), "bridge-log-format")
	givingUp, cancel := context.WithTimeout(ctx, savingTime-time.Second)
	defer cancel()
	requireRefused(t, f.Rewind(givingUp, "a", marker), "bridge-too-slow")
	assert.NotContains(t, f.steps(), "flush a")
	require.NoError(t, f.Rewind(ctx, "a", marker))
	assert.Equal(t, []string{"begin maintenance", "flush a", "end maintenance"}, f.steps())
	assert.JSONEq(t, `[{"type": "user/message", "seq": 5, "sourceEventSeqs": [3, 4],
		"surfaceOp": {"op": "replace", "startSeq": 3, "endSeq": 4},
		"data": {"id": "rewind-1", "role": "user", "content": [{"type": "text", "text": "Taken back."}],
			"source": {"kind": "plugin:rewind"}}}]`, f.do(`dsh.resident.get('a').session.snapshotEvents().slice(5)`))

	f.do(`dsh.store('old', {agentPreset: 'code'})`)
	created, err := f.Create(ctx, Successor{From: "old", WorkspaceID: "here", Title: "Fresh"})
	require.NoError(t, err)
	id := created.ID
	require.NoError(t, f.Prompt(ctx, id, Prompt{ID: "1", Text: "Hello", Attachments: []Attachment{{"a.bin", []byte{0, 1}}}}))
	assert.Equal(t, []string{
		`create {"workspaceId":"here","agentPreset":"code"}`,
		`rename {"sessionId":"created","title":"Fresh"}`,
		`prompt {"sessionId":"created","mode":"queue","content":[{"type":"text","text":"Hello"},` +
			`{"type":"file","receiptId":"created a.bin 2"}],"requestId":"1"}`,
	}, f.steps())

	largest := slices.Repeat([]Attachment{{"large", make([]byte, MaxAttachmentBytes)}}, MaxAttachments)
	require.NoError(t, f.Prompt(ctx, id, Prompt{Text: strings.Repeat("<", MaxPromptBytes), Attachments: largest}))
	assert.Equal(t, MaxAttachments, strings.Count(f.steps()[0], "created large 8388608"))
}
