package dshtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// DefaultReply is what the model says when nothing is scripted.
const DefaultReply = "Done."

// Model is a mock of DeepSeek's chat API on loopback.
type Model struct {
	server *httptest.Server

	mutex    sync.Mutex
	script   []Reply
	requests []Request
}

// Request is one step of a turn, as the model received it.
type Request struct {
	SessionID string
	// Body is the request's JSON, with every message that the model can see.
	Body string
}

func newModel(t testing.TB) *Model {
	m := &Model{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /chat/completions", m.complete)
	m.server = httptest.NewServer(routes)
	t.Cleanup(m.server.Close)
	return m
}

// Next scripts the next replies. Each step of a turn takes one, whichever conversation it is in.
func (m *Model) Next(replies ...Reply) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.script = append(m.script, replies...)
}

// Requests gives the steps asked for so far.
func (m *Model) Requests() []Request {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var request struct{ Tools []json.RawMessage }
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	switch {
	case err != nil:
		Failure(err.Error())(w, r)
	case r.Header.Get("x-deepseek-harness-compact") != "":
		Text("A summary of the earlier turns.")(w, r)
	case len(request.Tools) == 0:
		// Refused a title, DSH keeps the start of the first prompt, which a test can predict.
		Failure("the mock writes no titles")(w, r)
	default:
		m.take(Request{SessionID: r.Header.Get("x-deepseek-harness-session-id"), Body: string(body)})(w, r)
	}
}

func (m *Model) take(request Request) Reply {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.requests = append(m.requests, request)
	if len(m.script) == 0 {
		return Text(DefaultReply)
	}
	reply := m.script[0]
	m.script = m.script[1:]
	return reply
}
