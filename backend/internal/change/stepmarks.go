package change

// SetMarks stars and locks the conversations with these ids.
type SetMarks struct {
	Star []string `json:"star,omitempty"`
	Lock []string `json:"lock,omitempty"`
}

// finish leaves the item in the journal if it fails, which protects it from a delete until it has its marks.
func (m SetMarks) finish(r *run, item *Item) {
	var err error
	if len(m.Star) > 0 {
		err = r.Catalog.MarkFiles.SetFavorite(m.Star, true)
	}
	if len(m.Lock) > 0 && err == nil {
		err = r.Catalog.MarkFiles.SetLocked(m.Lock, true)
	}
	if err != nil {
		leaveUnfinished(item, err)
	}
}
