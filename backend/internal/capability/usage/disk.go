package usage

import (
	"cmp"
	"maps"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/jsonx"
)

// DiskUse is what the conversations of a workspace take up. Key and Path are null for those of none.
type DiskUse struct {
	Key           *string `json:"key"`
	Path          *string `json:"path"`
	Bytes         int64   `json:"bytes"`
	Conversations int     `json:"conversations"`
}

// diskUse gives the largest first.
func diskUse(among []*catalog.Conversation) []*DiskUse {
	spaces := map[*registry.Workspace]*DiskUse{}
	for _, c := range among {
		root := c.Root()
		space := spaces[root.Workspace]
		if space == nil {
			space = &DiskUse{}
			if root.Workspace != nil {
				space.Key, space.Path = root.WorkspaceTitle(), jsonx.OrNull(root.Workspace.Path)
			}
			spaces[root.Workspace] = space
		}
		for _, folder := range c.Folders() {
			space.Bytes += folder.Usage.Bytes
		}
		if root == c {
			space.Conversations++
		}
	}
	all := slices.AppendSeq([]*DiskUse{}, maps.Values(spaces))
	slices.SortFunc(all, func(a, b *DiskUse) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(jsonx.OrZero(a.Path), jsonx.OrZero(b.Path)))
	})
	return all
}
