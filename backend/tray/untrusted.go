package tray

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"dsh-keeper/backend/internal/jsonx"
)

const (
	maxNameColumns     = 48
	maxSentenceColumns = 120
	// Combining marks take no columns, so the width alone would not bound a name.
	maxRunesPerColumn = 4
)

// nameOf gives a title, or else the id, as one short line.
func nameOf(title *string, id string) string {
	return cmp.Or(oneLine(jsonx.OrZero(title)), oneLine(id))
}

func oneLine(text string) string { return shortened(text, maxNameColumns) }

// shortened removes what would let a title pose as another line of the menu, or reverse the text around it.
func shortened(text string, columns int) string {
	visible := []rune(strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			return -1
		}
		return r
	}, text)), " "))
	return runewidth.Truncate(string(first(visible, maxRunesPerColumn*columns)), columns, "…")
}

// ForWindowsMenu keeps an ampersand from becoming a keyboard shortcut.
var ForWindowsMenu = strings.NewReplacer("&", "&&").Replace

// ForLinuxMenu keeps an underscore from becoming a keyboard shortcut.
var ForLinuxMenu = strings.NewReplacer("_", "__").Replace

// ForWindowsToast breaks up the end of the CDATA section, in which the toast library puts the text unescaped.
var ForWindowsToast = strings.NewReplacer("]]>", "]] >").Replace

// ForMarkup escapes a body for a Linux notification server that reads tags in it.
var ForMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
