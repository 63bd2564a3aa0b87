package health

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// maxUngrouped keeps one click's worth of advice small enough to read through.
const maxUngrouped = 50

// attach is the advice, and the action of an item, that puts a conversation into its workspace.
const attach = "attach"

// Request follows the advice on findings.
type Request struct {
	change.Selection
	change.Destination
	// FindingKind limits it to one kind of finding.
	FindingKind string `json:"kind,omitempty"`
}

// Action implements change.Request.
func (Request) Action() string { return "clean" }

// Cleaner is handed what it needs of other capabilities.
type Cleaner struct {
	Archive func(ctx context.Context, current *change.State, item *change.Item)
	Delete  func(current *change.State, item *change.Item, to string)
}

// Clean declares the action. Each item has the concerns of the action that its advice names.
func (c Cleaner) Clean() change.Action {
	return change.Action{Request: &Request{}, Plan: change.Typed(c.plan)}
}

// plan follows the advice on the named findings, or else on all that have some.
func (c Cleaner) plan(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	if request.FindingKind != "" && !slices.Contains(Kinds, request.FindingKind) {
		return nil, wording.New("request-bad", "key", "kind", "value", request.FindingKind)
	}
	findings, err := Check(ctx, current)
	if err != nil {
		return nil, err
	}
	ids, byID := request.IDs, map[string]catalog.Finding{}
	for _, finding := range findings {
		if request.FindingKind == "" || finding.Kind == request.FindingKind {
			byID[jsonx.OrZero(finding.ID)] = finding
			if len(request.IDs) == 0 && finding.Advice != catalog.Manual {
				ids = append(ids, *finding.ID)
			}
		}
	}
	var items []*change.Item
	ungrouped := 0
	for _, id := range ids {
		finding, found := byID[id]
		item := &change.Item{ID: id, Title: jsonx.OrZero(finding.Title), Action: cmp.Or(finding.Advice, request.Action()), Status: change.Planned}
		items = append(items, item)
		switch {
		case !found:
			item.Satisfy(wording.New("finding-not-found", "id", id))
		case finding.Advice == catalog.Manual:
			item.Action = request.Action()
			item.Skip(wording.New("clean-manual").Because(finding.Why))
		case finding.Kind != Ungrouped:
			planResidue(current, item, finding, request.Where())
		case ungrouped == maxUngrouped:
			item.Skip(wording.New("over-limit", "limit", strconv.Itoa(maxUngrouped)))
		default:
			ungrouped++
			c.planUngrouped(ctx, current, item, request.Where())
		}
	}
	return items, nil
}

func (c Cleaner) planUngrouped(ctx context.Context, current *change.State, item *change.Item, to string) {
	item.Conversation = current.Find(item.ID)
	switch item.Action {
	case change.Delete:
		c.Delete(current, item, to)
	case change.Archive:
		// Without the list of favourites, the advice to archive may be wrong.
		item.Refuse(current.Marks.FavoritesErr)
		item.Concerns = change.ChosenByRule
		c.Archive(ctx, current, item)
	default:
		workspace := current.Registry.ByPath(item.Conversation.RealCwd)
		item.Refuse(current.GuardRegistry(), current.GuardStore())
		item.Set(change.Edits{{Op: registry.Attach, ID: item.ID, Place: workspace.Top()}})
	}
}

func planResidue(current *change.State, item *change.Item, finding catalog.Finding, to string) {
	pack := &change.Pack{Kind: bin.Cleanup, DeletedAt: current.Now.UnixMilli()}
	item.Bytes = finding.Bytes
	item.Set(pack, change.Dispose(to))
	if finding.Kind == Ghost {
		item.Refuse(current.SettingsErr, current.RegistryErr)
		item.Set(change.DropCache{IDs: []string{item.ID}})
		return
	}
	item.Refuse(current.Marks.FavoritesErr, current.Marks.LocksErr, current.GuardPath(finding.Path))
	pack.Parts = []bin.Part{{Origin: item.ID}}
	item.Holds = []change.Hold{{Dir: item.ID}}
}
