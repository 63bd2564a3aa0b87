package window

import (
	"strings"

	"github.com/jeandeaual/go-locale"

	"dsh-keeper/backend/internal/wording"
)

func systemLanguage() string {
	// A system that names no language gets English.
	preferred, _ := locale.GetLocales()
	return firstSupported(preferred)
}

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

func (s *Shell) language() string {
	if chosen := s.Preferences().Language; chosen != followSystem {
		return chosen
	}
	return s.systemLanguage
}
