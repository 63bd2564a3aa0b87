package alerts

import (
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
)

// The actions of a Request.
const (
	ActionReject = "reject"
	ActionStop   = "stop"
)

const (
	errNotConnected wording.Kind = "wait-not-connected"
	errOver         wording.Kind = "wait-over"
	errIdle         wording.Kind = "stop-idle"
)

// Reject refuses one approval of a conversation or its subagents, and never another in its place.
func (s *Service) Reject(ctx context.Context, id, wait string) error {
	return s.tellDSH(ctx, ActionReject, id, wait)
}

// Stop cancels the turns of a conversation and its subagents. With a wait, it does so only while that lasts.
func (s *Service) Stop(ctx context.Context, id, wait string) error {
	return s.tellDSH(ctx, ActionStop, id, wait)
}

// tellDSH takes no lock and reads no list, so it waits for no change that is under way.
func (s *Service) tellDSH(ctx context.Context, action, id, wait string) (err error) {
	defer func() { s.User.Log.Info(action, "id", logbook.ID(id), "error", err) }()
	clients := bridge.Find(ctx, s.Layout())
	if len(clients) == 0 {
		return errNotConnected.New()
	}
	defer s.Catalog.LookForHost(ctx)
	// Of several DSH processes, it is the one that is at work there.
	client := clients[max(0, slices.IndexFunc(clients, func(client *bridge.Client) bool { return len(client.Resident[id]) > 0 }))]
	switch {
	case !client.Can[bridge.CanStop]:
		return bridge.CanStop.Missing()
	case action == ActionReject:
		return client.Reject(ctx, wait)
	}
	return client.StopTurn(ctx, id, wait)
}

// Request rejects or stops for someone who has no alert before them.
type Request struct {
	Action, ID string
	// Wait keeps it to one wait. Without it, it is about what goes on now.
	Wait      string
	Confirmed bool
}

// Item is a Request's preview or result, with the Alert's fields of the wait that it ends.
type Item struct {
	change.Result
	Tool    *string `json:"tool"`
	Subject *string `json:"subject"`
	Wait    *string `json:"wait"`
}

// Interrupt previews a Request, or carries it out. It gives several items only to choose among several approvals.
func (s *Service) Interrupt(ctx context.Context, request Request) ([]Item, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	waits, err := s.Pending(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	waits = slices.DeleteFunc(waits, func(wait Alert) bool {
		return request.Wait != "" && request.Wait != jsonx.OrZero(wait.Wait) || request.Action == ActionReject && wait.Kind != Approval
	})
	shown := waits
	if len(waits) == 0 || request.Action == ActionStop {
		shown = append(slices.Clone(waits), Alert{})[:1]
	}
	return jsonx.List(shown, func(wait Alert) Item {
		item := current.Select(request.Action, []string{request.ID}, nil)[0]
		if item.Status == change.Planned && !item.Refuse(request.refusal(item.Conversation, wait, len(waits))) && request.Confirmed {
			s.carryOut(ctx, request, wait, item)
		}
		result := item.Result()
		// Nothing confirms this by a key.
		result.Key = ""
		return Item{result, wait.Tool, wait.Subject, wait.Wait}
	}), nil
}

func (r Request) refusal(c *catalog.Conversation, wait Alert, waits int) error {
	switch {
	case len(c.Doing) == 0 && (c.Running || waits > 0 && wait.Wait == nil):
		return errNotConnected.New()
	case r.Wait != "" && waits == 0:
		return errOver.New()
	case r.Action == ActionStop && !c.IsStoppable():
		return errIdle.New()
	case r.Action == ActionStop:
		return nil
	case waits == 0:
		return wording.New("wait-no-approval")
	case !wait.Rejectable:
		return wording.New("wait-not-rejectable")
	case waits > 1:
		return wording.New("wait-several", "wait", *wait.Wait)
	}
	return nil
}

func (s *Service) carryOut(ctx context.Context, request Request, wait Alert, item *change.Item) {
	if request.Action == ActionReject {
		request.Wait = *wait.Wait
	}
	err := s.tellDSH(ctx, request.Action, request.ID, request.Wait)
	if _, unknown := errors.AsType[*bridge.UnavailableError](err); err == nil || unknown {
		item.Conclude(err)
	} else {
		item.Skip(err)
	}
}
