package preferences

import (
	"strings"
	"sync"

	"github.com/jeandeaual/go-locale"

	"dsh-keeper/backend/internal/wording"
)

// SystemLanguage is en or zh-CN.
var SystemLanguage = sync.OnceValue(func() string {
	// A system that names no language gets English.
	preferred, _ := locale.GetLocales()
	return firstSupported(preferred)
})

// firstSupported picks the first of the user's languages that Keeper has, going by the language alone: zh-TW gets Chinese.
func firstSupported(preferred []string) string {
	for _, tag := range preferred {
		switch language, _, _ := strings.Cut(strings.ToLower(tag), "-"); language {
		case "zh":
			return wording.Chinese
		case "en":
			return wording.English
		}
	}
	return wording.English
}

// ShownLanguage is the chosen language, or else the system's.
func (p Preferences) ShownLanguage() string {
	if p.Language != FollowSystem {
		return p.Language
	}
	return SystemLanguage()
}
