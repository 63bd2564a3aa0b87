package change

import "dsh-keeper/backend/internal/dsh/projcache"

// DropCache moves the cache records of these ids into the item's entry.
type DropCache struct {
	IDs []string `json:"dropCache,omitempty"`
	// KeepsLog says that the conversations themselves stay.
	KeepsLog bool `json:"keepsLog,omitempty"`
}

func (d DropCache) commit(r *run, item *Item, edit *batchEdit) {
	for _, id := range d.IDs {
		edit.cache.Gone, edit.cache.Drop = append(edit.cache.Gone, id), append(edit.cache.Drop, r.entries.opened[item.Entry].records[id]...)
	}
	if d.KeepsLog {
		edit.cache.Staying = append(edit.cache.Staying, d.IDs...)
	}
}

// AddCache adds the cache records of conversations that arrive as copies.
type AddCache []projcache.Copy

func (a AddCache) commit(_ *run, _ *Item, edit *batchEdit) {
	edit.cache.Add = append(edit.cache.Add, a...)
}
