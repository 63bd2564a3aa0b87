package catalog

import (
	"slices"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

var plainSetting = lazy.Regexp(`(?m)^[^#\n]*\bcompression["']?:\s*["']?none\b`)

// storesCompressed goes by the logs while they agree, because DSH may be configured where Keeper cannot see it.
// Otherwise it goes by the patch files, since DSH does not care which encoding most logs have.
func storesCompressed(home layout.Home, folders []*Folder) bool {
	has := func(compressed bool) bool {
		return slices.ContainsFunc(folders, func(f *Folder) bool { return f.Header.ID != "" && !f.OnlyCopy && f.Name.Compressed == compressed })
	}
	if has(true) != has(false) {
		return has(true)
	}
	return !slices.ContainsFunc(home.PatchFiles(), func(path string) bool {
		text, _ := fsx.ReadText(path)
		return plainSetting().Match(text)
	})
}

// hasCurrentFormat looks at the cache too, which outlasts a conversation that was removed by hand.
func (v *View) hasCurrentFormat() bool {
	for _, records := range v.Records {
		if slices.ContainsFunc(records, func(r *projcache.Record) bool { return r.Format >= sessionlog.NewestFormat }) {
			return true
		}
	}
	return slices.ContainsFunc(v.Folders, func(f *Folder) bool { return f.Header.Version >= sessionlog.NewestFormat })
}
