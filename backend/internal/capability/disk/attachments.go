package disk

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Attachment is one that nothing names.
type Attachment struct {
	// ID is the SHA-256 of its content.
	ID       string `json:"id"`
	Name     string `json:"name"`
	Image    bool   `json:"image"`
	Path     string `json:"path"`
	Bytes    int64  `json:"bytes"`
	Files    int    `json:"files"`
	StoredAt int64  `json:"storedAt"`
	// Problem is Why as an English sentence: why a cleanup would leave it.
	Problem *string         `json:"problem"`
	Why     *wording.Reason `json:"why"`
}

// Unused is what a cleanup of attachments could take.
type Unused struct {
	// Attachments has the largest first. It is empty while there are Problems.
	Attachments []Attachment `json:"attachments"`
	// Stored counts all, the named ones too.
	Stored int `json:"stored"`
	// Problems name the first things that keep Keeper from telling what is used.
	Problems []*wording.Reason `json:"problems"`
}

// UnusedAttachments reads every log, unless the home has no attachment.
func (s *Service) UnusedAttachments(ctx context.Context, progress change.Progress) (Unused, error) {
	current, err := s.FreshState(ctx)
	if err != nil {
		return Unused{}, err
	}
	all, unlisted := readStore(ctx, current.Home)
	namedIn, unread := s.whereNamed(ctx, current, slices.Collect(maps.Keys(all)), progress)
	problems := jsonx.Reasons(unlisted, unread)
	unused := Unused{Attachments: []Attachment{}, Stored: len(all), Problems: problems[:min(len(problems), maxNamed)]}
	inDSH := askDSH(ctx, current)
	for digest, a := range all {
		if len(problems) == 0 && namedIn[digest] == "" && ctx.Err() == nil {
			why := wording.Of(a.guard(current, inDSH))
			unused.Attachments = append(unused.Attachments, Attachment{
				ID: digest, Name: a.name(current.Home), Image: a.isImage(), Path: current.Home.Join(a.places[len(a.places)-1]),
				Bytes: a.bytes, Files: len(a.places), StoredAt: a.storedAt.UnixMilli(), Problem: why.Sentence(), Why: why,
			})
		}
	}
	slices.SortFunc(unused.Attachments, func(a, b Attachment) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.ID, b.ID)) })
	return unused, ctx.Err()
}

// AttachmentIDs gives those of all attachments, in order. It reads no log.
func (s *Service) AttachmentIDs(ctx context.Context) ([]string, error) {
	all, err := readStore(ctx, s.Layout())
	return slices.Sorted(maps.Keys(all)), err
}

// ResolveAttachments takes the unique start of an id, also as a log spells it.
func (s *Service) ResolveAttachments(ctx context.Context, typed []string) ([]string, error) {
	known, err := s.AttachmentIDs(ctx)
	ids := make([]string, len(typed))
	for i := 0; i < len(typed) && err == nil; i++ {
		ids[i], err = catalog.MatchID(known, strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed[i])), "sha256:"))
	}
	return ids, err
}

func (s *Service) whereNamed(ctx context.Context, current *change.State, digests []string, progress change.Progress) (map[string]string, error) {
	if len(digests) == 0 {
		return nil, nil
	}
	if err := guardLogsSeen(current); err != nil {
		return nil, err
	}
	return s.citations.find(ctx, current.Home, s.User.Trash, digests, progress)
}

// guardUnnamed gives, by digest, the reason why an attachment must stay.
func (s *Service) guardUnnamed(ctx context.Context, current *change.State, digests []string) map[string]error {
	namedIn, unread := s.whereNamed(ctx, current, digests, nil)
	refusals := map[string]error{}
	for _, digest := range digests {
		if namedIn[digest] != "" {
			refusals[digest] = wording.New("attachment-named", "path", namedIn[digest])
		} else if unread != nil {
			refusals[digest] = ErrUnsure.New().Because(unread)
		}
	}
	return refusals
}

// ErrUnsure says that no attachment can be shown to be unused.
const ErrUnsure wording.Kind = "attachments-unsure"

// AttachmentsRequest removes the attachments with these digests. With none it takes nothing.
type AttachmentsRequest struct {
	change.Selection
	change.Destination
}

// Action implements change.Request.
func (AttachmentsRequest) Action() string { return "clean-attachments" }

// CleanAttachments declares the action.
func (s *Service) CleanAttachments() change.Action {
	return change.Action{Request: &AttachmentsRequest{}, Plan: change.Typed(s.planAttachments), Traits: change.Traits{Needed: s.needed}}
}

func (s *Service) planAttachments(ctx context.Context, current *change.State, request AttachmentsRequest) ([]*change.Item, error) {
	// The stamp comes first, so that whatever DSH stores from here on changes it.
	before, inDSH := lastStoring(current.Home), askDSH(ctx, current)
	all, err := readStore(ctx, current.Home)
	if err != nil {
		return nil, err
	}
	var searched []string
	items := jsonx.List(request.IDs, func(id string) *change.Item {
		item, a := &change.Item{ID: id, Action: request.Action(), Status: change.Planned}, all[id]
		if a == nil {
			return item.Satisfy(wording.New("attachment-not-found", "id", id))
		}
		if item.Title = a.name(current.Home); item.Refuse(a.guard(current, inDSH)) {
			return item
		}
		pack := &change.Pack{Kind: bin.Attachments, DeletedAt: current.Now.UnixMilli()}
		pack.Parts = jsonx.List(a.places, func(place string) bin.Part { return bin.Part{Origin: place} })
		item.Set(pack, change.Dispose(request.Where()))
		item.Bytes, item.Afterwards = a.bytes, func() error { return removeEmptied(current.Home, a) }
		item.Precondition = func() error {
			if lastStoring(current.Home) != before {
				return change.WaitError{Why: errWaits.New()}
			}
			return nil
		}
		item.Wait, item.Why = inDSH.wait, inDSH.wait
		// The queue tries again and again, and need not read the logs for what still waits.
		if item.Wait == nil || !current.Unattended {
			searched = append(searched, id)
		}
		return item
	})
	refusals := s.guardUnnamed(ctx, current, searched)
	for _, item := range items {
		item.Refuse(refusals[item.ID])
	}
	return items, ctx.Err()
}

// needed searches again once the files have moved. From then on DSH would store the same content anew, and may count on
// one of its names that was still there.
func (s *Service) needed(ctx context.Context, current *change.State, digests []string) map[string]error {
	refusals := s.guardUnnamed(ctx, current, digests)
	again, err := readStore(ctx, current.Home)
	for _, digest := range digests {
		if again[digest] != nil {
			refusals[digest] = wording.New("attachment-recent")
		} else if err != nil {
			refusals[digest] = err
		}
	}
	return refusals
}

// removeEmptied takes away the folder of a file's names. One that stays does no harm.
func removeEmptied(home layout.Home, a *stored) error {
	if at := slices.IndexFunc(a.places, isNamed); at >= 0 {
		if folder := filepath.Dir(home.Join(a.places[at])); fsx.IsEmpty(folder) {
			_ = home.Writer.Remove(folder)
		}
	}
	return nil
}
