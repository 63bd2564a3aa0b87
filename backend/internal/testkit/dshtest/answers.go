package dshtest

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"
)

// Page receives DSH's events and answers its requests, as its own page does.
type Page struct {
	dsh *DSH

	mutex  sync.Mutex
	frames []Frame
}

// Frame is one message from DSH to its page.
type Frame struct {
	RPCID   string `json:"rpcId"`
	Method  string `json:"method"`
	Payload struct {
		SessionID  string `json:"sessionId"`
		ApprovalID string `json:"approvalId"`
		Questions  []struct {
			ID      string
			Options []struct{ Label string }
		}
		Event struct {
			Type string
			Time int64
		}
	} `json:"payload"`
	Arrived time.Time `json:"-"`
}

// OpenPage connects to DSH's events. DSH sends it the requests that are pending.
func (d *DSH) OpenPage() *Page {
	d.t.Helper()
	socket, _, err := new(websocket.Dialer).Dial(strings.Replace(d.url, "http", "ws", 1)+"/api/events.mux", nil)
	require.NoError(d.t, err)
	d.t.Cleanup(func() { _ = socket.Close() })
	page := &Page{dsh: d}
	go func() {
		for {
			_, message, err := socket.ReadMessage()
			if err != nil {
				return
			}
			frame := Frame{Arrived: time.Now()}
			if json.Unmarshal(message, &frame) == nil {
				page.mutex.Lock()
				page.frames = append(page.frames, frame)
				page.mutex.Unlock()
			}
		}
	}()
	return page
}

// Take waits for a conversation's first frame of a method, or its first event of a type, that was not taken before.
func (p *Page) Take(id, methodOrType string) (frame Frame) {
	p.dsh.t.Helper()
	p.dsh.Await(methodOrType+" in "+id, func() bool {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		at := slices.IndexFunc(p.frames, func(f Frame) bool {
			return f.Payload.SessionID == id && (f.Method == methodOrType || f.Payload.Event.Type == methodOrType)
		})
		if at >= 0 {
			frame = p.frames[at]
			p.frames = slices.Delete(p.frames, at, at+1)
		}
		return at >= 0
	})
	return frame
}

// Reject waits for a conversation's approval request, and refuses it.
func (p *Page) Reject(id string) { p.decide(id, "rejected") }

// Allow waits for a conversation's approval request, and grants it.
func (p *Page) Allow(id string) { p.decide(id, "allowed-once") }

func (p *Page) decide(id, outcome string) {
	p.dsh.t.Helper()
	request := p.Take(id, "approval/requested")
	p.respond(request, object{"sessionId": id, "approvalId": request.Payload.ApprovalID, "outcome": outcome})
}

// Answer waits for a conversation's question and picks the first option, which for a plan review is to approve.
func (p *Page) Answer(id string) {
	p.dsh.t.Helper()
	request := p.Take(id, "question/requested")
	var answers []object
	for _, question := range request.Payload.Questions {
		require.NotEmpty(p.dsh.t, question.Options, "the question has no option to pick")
		answers = append(answers, object{"id": question.ID, "selected": []string{question.Options[0].Label}})
	}
	p.respond(request, object{"sessionId": id, "answer": object{"answers": answers}})
}

func (p *Page) respond(request Frame, value object) {
	t := p.dsh.t
	t.Helper()
	message := object{"type": "client-response", "rpcId": request.RPCID, "result": object{"ok": true, "value": value}}
	var receipt object
	require.NoError(t, p.dsh.post("respond", message, &receipt))
	require.Equal(t, true, receipt["accepted"], "DSH's receipt: %v", receipt)
}
