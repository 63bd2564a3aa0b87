package health

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// maxUngrouped keeps one click's worth of advice small enough to read through.
const maxUngrouped = 50

// Cleaner is handed what it needs of other capabilities.
type Cleaner struct {
	Archive func(ctx context.Context, scene *change.Scene, item *change.Item)
	Delete  func(scene *change.Scene, item *change.Item, to string)
}

// Clean follows the advice on the named findings, or else on all that have some.
func (c Cleaner) Clean(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	if request.Kind != "" && !slices.Contains(Kinds, request.Kind) {
		return nil, wording.New("request-bad", "key", "kind", "value", request.Kind)
	}
	findings, err := Check(ctx, scene)
	if err != nil {
		return nil, err
	}
	ids, byID := request.IDs, map[string]Finding{}
	for _, finding := range findings {
		if request.Kind == "" || finding.Kind == request.Kind {
			byID[finding.ID] = finding
			if len(request.IDs) == 0 && finding.Advice != Manual {
				ids = append(ids, finding.ID)
			}
		}
	}
	var items []*change.Item
	ungrouped := 0
	for _, id := range ids {
		finding, found := byID[id]
		item := &change.Item{ID: id, Title: finding.Title, Action: cmp.Or(finding.Advice, change.Clean), Status: change.Planned}
		items = append(items, item)
		switch {
		case !found:
			item.Satisfy(wording.New("finding-not-found", "id", id))
		case finding.Advice == Manual:
			item.Action = change.Clean
			item.Skip(wording.New("clean-manual").Because(finding.Why))
		case finding.Kind != Ungrouped:
			planResidue(scene, item, finding, request.To)
		case ungrouped == maxUngrouped:
			item.Skip(wording.New("over-limit", "limit", strconv.Itoa(maxUngrouped)))
		default:
			ungrouped++
			c.planUngrouped(ctx, scene, item, request.To)
		}
	}
	return items, nil
}

func (c Cleaner) planUngrouped(ctx context.Context, scene *change.Scene, item *change.Item, to string) {
	item.Conversation = scene.Find(item.ID)
	switch item.Action {
	case change.Delete:
		c.Delete(scene, item, to)
	case change.Archive:
		// Without the list of favourites, the advice to archive may be wrong.
		item.Refuse(scene.Marks.FavoritesErr)
		c.Archive(ctx, scene, item)
	default:
		workspace := scene.Registry.ByPath(item.Conversation.RealCwd)
		item.Refuse(scene.GuardRegistry(), scene.GuardStore())
		item.Steps.Edits = []registry.Edit{{Op: registry.Attach, ID: item.ID, Place: workspace.Top()}}
	}
}

func planResidue(scene *change.Scene, item *change.Item, finding Finding, to string) {
	item.Bytes, item.Steps = finding.Usage.Bytes, change.Steps{Pack: &bin.Manifest{Kind: bin.Cleanup, DeletedAt: scene.Now.UnixMilli()}, To: to}
	if finding.Kind == Ghost {
		item.Refuse(scene.SettingsErr, scene.RegistryErr)
		item.Steps.DropCache = []string{item.ID}
		return
	}
	item.Refuse(scene.Marks.FavoritesErr, scene.Marks.LocksErr, scene.GuardPath(finding.Path))
	item.Steps.Pack.Parts = []bin.Part{{Origin: finding.ID}}
	item.Steps.Holds = []change.Hold{{Dir: finding.ID}}
}
