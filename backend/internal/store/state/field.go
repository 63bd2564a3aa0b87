package state

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// field is one member of a Settings, with the tag that declares it.
type field struct {
	tag   reflect.StructTag
	value reflect.Value
}

func (s *Settings) fields() (all []field) {
	for declared, value := range reflect.ValueOf(s).Elem().Fields() {
		all = append(all, field{declared.Tag, value})
	}
	return all
}

func (f field) key() string { return f.tag.Get("json") }

// isFolder says that it is text with no choices.
func (f field) isFolder() bool { return f.value.Kind() == reflect.String && f.tag.Get("choices") == "" }

func (f field) json() gjson.Result {
	text, _ := json.Marshal(f.value.Interface())
	return gjson.ParseBytes(text)
}

// Range holds the values that a number setting may have.
type Range struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// SettingRanges gives the range of each number setting, by its key.
func SettingRanges() map[string]Range {
	ranges := map[string]Range{}
	for _, field := range new(Settings).fields() {
		if field.value.Kind() == reflect.Int {
			ranges[field.key()] = field.limits()
		}
	}
	return ranges
}

func (f field) limits() (limits Range) {
	limits.Min, _ = strconv.Atoi(f.tag.Get("min"))
	limits.Max, _ = strconv.Atoi(f.tag.Get("max"))
	return limits
}

// allowed tells the user which values it takes.
func (f field) allowed() string {
	switch f.value.Kind() {
	case reflect.Int:
		return f.tag.Get("min") + "–" + f.tag.Get("max")
	case reflect.Bool:
		return "true, false"
	case reflect.String:
		return cmp.Or(f.tag.Get("choices"), `"…"`)
	}
	return `["a", "b"]`
}

// SettingChoices gives the values of a switch or a choice, and none for any other key.
func SettingChoices(key string) []string {
	if field, _ := new(Settings).field(key); field.value.Kind() == reflect.Bool || field.tag.Get("choices") != "" {
		return strings.Split(field.allowed(), ", ")
	}
	return nil
}

// parse stores a value as the user types it, or leaves the field alone if the value is not allowed.
func (f field) parse(text string) (ok bool) {
	var value any
	text = strings.TrimSpace(text)
	switch word := strings.ToLower(text); f.value.Kind() {
	case reflect.Int:
		number, err := strconv.Atoi(text)
		value, ok = number, err == nil && number >= f.limits().Min && number <= f.limits().Max
	case reflect.Bool:
		on := slices.Contains([]string{"true", "on", "yes", "1"}, word)
		value, ok = on, on || slices.Contains([]string{"false", "off", "no", "0"}, word)
	case reflect.String:
		value, ok = word, slices.Contains(strings.Split(f.allowed(), ", "), word)
		// A folder of another system must not make the whole file unreadable, so it is judged when it is set or used.
		if f.isFolder() {
			value, ok = strings.Trim(text, `"`), true
		}
	default:
		value, ok = parseList(text)
	}
	if ok {
		f.value.Set(reflect.ValueOf(value))
	}
	return ok
}

// parseList takes a JSON array, or entries between commas or line ends. It drops empty and repeated ones.
func parseList(text string) ([]string, bool) {
	var entries []string
	if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
		entries = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",，\n", r) })
	} else if json.Unmarshal([]byte(text), &entries) != nil {
		return nil, false
	}
	kept := []string{}
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry != "" && !slices.Contains(kept, entry) {
			kept = append(kept, entry)
		}
	}
	return kept, true
}
