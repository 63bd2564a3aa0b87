package layout

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"

	"dsh-keeper/backend/internal/lazy"
)

const (
	maxKeyLength = 251
	noCwdProject = "_no-cwd"
)

var escapeRun = lazy.Regexp(`(~[0-9A-F]{4})+`)

// EncodeSegment gives the name of a conversation's folder.
func EncodeSegment(id string) string {
	if id == "." || id == ".." {
		return strings.Repeat("~002E", len(id))
	}
	return escape(id)
}

// DecodeSegment gives the id that a conversation's folder is named for.
func DecodeSegment(name string) string {
	if !strings.Contains(name, "~") {
		return name
	}
	return escapeRun().ReplaceAllStringFunc(name, func(run string) string {
		var units []uint16
		for digits := range strings.SplitSeq(run[1:], "~") {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// ProjectKey gives the name of a project's folder. It is lossy: a cwd comes from a header, never from this name.
func ProjectKey(cwd string) string {
	if cwd == "" {
		return noCwdProject
	}
	joined := strings.Join(strings.FieldsFunc(cwd, isSeparator), "-")
	if isSeparator(rune(cwd[len(cwd)-1])) {
		joined += "-"
	}
	key := strings.TrimLeft(escape(joined), "-")
	key = cmp.Or(key, "root")
	return "--" + key[:min(len(key), maxKeyLength)] + "--"
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' || r == ':' }

// IsProjectKey says whether DSH could have given a folder this name.
func IsProjectKey(name string) bool {
	return name == noCwdProject || strings.HasPrefix(name, "--") && strings.HasSuffix(name, "--")
}

// escape walks UTF-16 code units, because DSH is written in JavaScript.
func escape(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	const digits = "0123456789ABCDEF"
	name := make([]byte, 0, 2*len(text))
	for _, r := range text {
		if !needsEscape(r) {
			name = append(name, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
			name = append(name, '~', digits[unit>>12], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
		}
	}
	return string(name)
}

func needsEscape(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '.' && r != '_' && r != '-'
}

// Bare drops the "session-" that DSH's window puts before an id.
func Bare(id string) string { return strings.TrimPrefix(id, "session-") }
