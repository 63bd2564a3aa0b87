package keeper

import (
	"context"
	"sync"
	"time"

	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/handover"
	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	actionHandover = "handover"
	// newLogWait is how long DSH may take to write a new conversation's log.
	newLogWait = 3 * time.Second
)

// Handover is the brief for a fresh conversation.
type Handover struct {
	// Title is the new conversation's.
	Title string `json:"title"`
	// Turns counts those that were not rewound or withdrawn.
	Turns int    `json:"turns"`
	Brief string `json:"brief"`
}

// HandoverItem is the preview or the result of a handover.
type HandoverItem struct {
	change.Result
	NewID *string `json:"newId"`
}

// HandoverRequest asks for a handover to start.
type HandoverRequest struct {
	Language string
	// Brief is the user's own version. With nil, the brief goes as Keeper wrote it.
	Brief *string
	// Confirmed is false for a preview.
	Confirmed bool
}

// Handover writes the brief, and creates nothing.
func (r *Reading) Handover(ctx context.Context, language string) (Handover, error) {
	brief, err := r.brief(ctx, language)
	return Handover{Title: brief.Title, Turns: brief.Turns, Brief: brief.Text}, err
}

func (r *Reading) brief(ctx context.Context, language string) (handover.Brief, error) {
	unchanged := sync.OnceValue(func() map[string]bool { return r.unchangedFiles(ctx) })
	return handover.Write(ctx, r.Transcript, r.conversation.Title, language, func(path string) bool {
		return unchanged()[filecalls.Key(path)]
	})
}

// unchangedFiles gives the keys of the files that are as the conversation found them. The log cannot tell: a rollback of
// the files alone, or one made with git, leaves nothing in it.
func (r *Reading) unchangedFiles(ctx context.Context) map[string]bool {
	current, err := r.service.CurrentState(ctx)
	if err != nil {
		return nil
	}
	// A damaged conversation still gets a brief, with the files that its log names.
	back, err := rollback.Plan(ctx, current, r.conversation, 0)
	if err != nil {
		return nil
	}
	unchanged := map[string]bool{}
	for _, file := range back.Files {
		unchanged[filecalls.Key(file.Path)] = file.Already
		if !file.Outside {
			// The log names it by the header's folder, which may be a link.
			unchanged[filecalls.Key(moves.Join(r.conversation.Header.Cwd, file.Name))] = file.Already
		}
	}
	return unchanged
}

// SaveBrief writes a brief to a Markdown file.
func SaveBrief(path, brief string) error {
	return fsx.WriteFile(path, []byte(transcript.Inert(brief)+"\n"))
}

// StartHandover creates the conversation in DSH, sends it the brief, and has DSH's page show it. It is never queued.
// The caller opens the URL, if there is one, to raise DSH.
func (r *Reading) StartHandover(ctx context.Context, request HandoverRequest) (result HandoverItem, url string) {
	item := &change.Item{ID: r.conversation.ID, Title: r.conversation.Title, Action: actionHandover, Status: change.Planned}
	brief, err := r.brief(ctx, request.Language)
	if request.Brief != nil {
		brief.Text = *request.Brief
	}
	dsh := r.service.catalog.LookForHost(ctx)
	if item.Refuse(err) || item.Refuse(handover.Check(dsh, r.conversation, brief)) || !request.Confirmed {
		return HandoverItem{Result: item.Result()}, ""
	}
	defer func() { logChange(actionHandover, []change.Result{result.Result}, nil) }()
	id, remark, err := handover.Start(ctx, dsh.Bridge, r.conversation, brief)
	if item.Conclude(err); err != nil {
		return HandoverItem{Result: item.Result(), NewID: orNull(id)}, ""
	}
	item.Why = remark
	if url, err = r.service.OpenInDSH(ctx, id); err != nil {
		item.Why = wording.New("handover-not-shown")
		item.Why.Cause = remark
	}
	r.service.awaitLog(ctx, id)
	return HandoverItem{Result: item.Result(), NewID: &id}, url
}

// awaitLog lets the caller read a conversation that DSH has just created.
func (s *Service) awaitLog(ctx context.Context, id string) {
	for deadline := time.Now().Add(newLogWait); time.Now().Before(deadline); time.Sleep(connection.AnswerPoll) {
		if view, err := s.catalog.Fresh(ctx); err != nil || view.Find(id) != nil && !view.Find(id).Blank {
			return
		}
	}
}
