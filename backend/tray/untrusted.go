package tray

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"dsh-keeper/backend/internal/dsh/secrets"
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

// oneLine masks, because DSH takes the start of the first prompt for a title.
func oneLine(text string) string { return shortened(secrets.Mask(text), maxNameColumns) }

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
	if limit := maxRunesPerColumn * columns; len(visible) > limit {
		visible = append(visible[:limit], '…')
	}
	return runewidth.Truncate(string(visible), columns, "…")
}

// shortenedInMiddle is for a command or a path, whose end says as much as its start.
func shortenedInMiddle(text string, columns int) string {
	if short := shortened(text, columns); short == shortened(text, 2*columns) {
		return short
	}
	return shortened(text, columns/2) + reversed(strings.TrimSuffix(shortened(reversed(text), columns/2), "…"))
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

// ForWindowsMenu keeps an ampersand from becoming a keyboard shortcut.
var ForWindowsMenu = strings.NewReplacer("&", "&&").Replace

// ForLinuxMenu keeps an underscore from becoming a keyboard shortcut.
var ForLinuxMenu = strings.NewReplacer("_", "__").Replace

// ForWindowsToast breaks up the end of the CDATA section, in which the toast library puts the text unescaped.
var ForWindowsToast = strings.NewReplacer("]]>", "]] >").Replace

// ForMarkup escapes a body for a Linux notification server that reads tags in it.
var ForMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
