package change

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"dsh-keeper/backend/internal/wording"
)

// Request asks for a change. It is a pointer to an action's own struct, which embeds Selection.
// The queue stores it, so its JSON is a stored format.
type Request interface {
	Action() string
	Selected() *Selection
}

// Queueable is a Request with fields that cannot be queued as they are.
type Queueable interface {
	// ToQueue leaves what applies to the item with this id, at a time when nobody can be asked.
	ToQueue(id string)
	// FromQueue adds the shares of the other items of its batch, which has waited this long.
	FromQueue(others []Request, waited time.Duration)
}

// Selection names what a request is about, by whole ids. Nil leaves the choice to the action, and an empty list takes nothing.
type Selection struct {
	IDs []string `json:"ids,omitempty"`
}

// Selected gives access to the ids of any Request.
func (s *Selection) Selected() *Selection { return s }

// withIDs gives a copy, so that the caller's request stays as it is.
func withIDs(request Request, ids []string) Request {
	copied := reflect.New(reflect.TypeOf(request).Elem())
	copied.Elem().Set(reflect.ValueOf(request).Elem())
	request = copied.Interface().(Request)
	request.Selected().IDs = ids
	return request
}

// Destination says where removed things go: recycle (the default), bin or permanent.
type Destination struct {
	To string `json:"to,omitempty"`
}

// Where gives To or its default.
func (d Destination) Where() string { return cmp.Or(d.To, ToRecycle) }

// DestinationOf is empty for a request that has none.
func DestinationOf(request Request) string {
	if removal, ok := request.(interface{ Where() string }); ok {
		return removal.Where()
	}
	return ""
}

// Ticks choose project files. WithFiles takes those that start ticked, and Tick and Untick are the user's changes to that.
type Ticks struct {
	WithFiles bool     `json:"withFiles,omitempty"`
	Tick      []string `json:"tick,omitempty"`
	Untick    []string `json:"untick,omitempty"`
}

// Takes says whether an offered file is ticked.
func (t *Ticks) Takes(path string, byDefault bool) bool {
	return t.WithFiles && !slices.Contains(t.Untick, path) && (byDefault || slices.Contains(t.Tick, path))
}

func (t *Ticks) ticks() *Ticks { return t }

// TicksOf is nil for a request that has none.
func TicksOf(request Request) *Ticks {
	if withFiles, ok := request.(interface{ ticks() *Ticks }); ok {
		return withFiles.ticks()
	}
	return nil
}

// Envelope is any Request as the page and the queue have it: one JSON object with "action" beside the request's fields.
type Envelope struct {
	Action string `json:"action"`
	text   json.RawMessage
}

// MarshalJSON gives the object as it was read or encoded.
func (e Envelope) MarshalJSON() ([]byte, error) { return e.text.MarshalJSON() }

// UnmarshalJSON reads only the action. Decode reads the rest.
func (e *Envelope) UnmarshalJSON(text []byte) error {
	type head Envelope
	e.text = slices.Clone(text)
	return json.Unmarshal(text, (*head)(e))
}

// Encode puts a request into an Envelope.
func Encode(request Request) Envelope {
	text := fmt.Appendf(nil, `{"action":%q`, request.Action())
	fields, _ := json.Marshal(request)
	if string(fields) != "{}" {
		text = append(text, ',')
	}
	return Envelope{request.Action(), append(text, fields[1:]...)}
}

// Decode gives the typed request of the envelope's action. It ignores the fields of other actions.
func (e *Engine) Decode(envelope Envelope) (Request, error) {
	action, known := e.actions[envelope.Action]
	if !known {
		return nil, wording.New("request-bad", "key", "action", "value", envelope.Action)
	}
	request := withIDs(action.Request, nil)
	return request, json.Unmarshal(envelope.text, request)
}
