package keeper

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/change"
)

// Preview plans a change and writes nothing.
func (s *Service) Preview(ctx context.Context, request Request) (Plan, error) {
	if request.namesNothing() {
		return Plan{Items: []Item{}}, nil
	}
	if request.isAboutBridge() {
		return Plan{Items: []Item{s.planBridge(request.Action)}}, nil
	}
	items, willQueue, err := s.engine.Preview(ctx, change.Request(request))
	return Plan{Items: each(items, itemOf), WillQueue: willQueue}, err
}

// Confirm plans again, and applies only the items that were previewed with these keys and have not changed since.
func (s *Service) Confirm(ctx context.Context, request Request, keys []string, progress Progress) (Plan, error) {
	return s.apply(ctx, request, append([]string{}, keys...), progress)
}

// Apply makes a change with no preview. Cancelling ctx sees through the items that have begun, and skips the rest.
func (s *Service) Apply(ctx context.Context, request Request, progress Progress) (Plan, error) {
	return s.apply(ctx, request, nil, progress)
}

func (s *Service) apply(ctx context.Context, request Request, keys []string, progress Progress) (plan Plan, err error) {
	if request.namesNothing() {
		return Plan{Items: []Item{}}, nil
	}
	if request.Action == ActionAutoArchive {
		return s.runAutoArchive(ctx, request, keys, progress)
	}
	defer func() { logChange(request.Action, plan.Items, err) }()
	if request.isAboutBridge() {
		item, err := s.changeBridge(ctx, request.Action)
		return Plan{Items: []Item{item}}, err
	}
	// The snapshots' wait is counted from the plan, so the offer must not start any later.
	offerEnds := time.Now().Add(change.UndoWindow)
	items, err := s.engine.Apply(ctx, change.Request(request), keys, progress)
	s.noteRestored(items)
	s.forgetRemoved(ctx, items)
	plan = Plan{Items: each(items, itemOf), Undo: undoOf(request, items)}
	if plan.Undo != nil {
		plan.UndoUntil = orNull(offerEnds.UnixMilli())
	}
	return plan, err
}
