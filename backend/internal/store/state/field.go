package state

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A field's parse stores the value and returns it, or leaves the field alone.
type field struct {
	key     string
	allowed string
	parse   func(text string) (any, bool)
	pointer any
}

func (f field) json() gjson.Result {
	text, _ := json.Marshal(f.pointer)
	return gjson.ParseBytes(text)
}

func newField[T any](key, allowed string, into *T, parse func(string) (T, bool)) field {
	return field{key, allowed, func(text string) (any, bool) {
		value, ok := parse(strings.TrimSpace(text))
		if ok {
			*into = value
		}
		return value, ok
	}, into}
}

// SettingChoices gives the values of a switch or a choice, and none for any other key.
func SettingChoices(key string) []string {
	field, _ := new(Settings).field(key)
	switch field.pointer.(type) {
	case *bool, *string:
		return strings.Split(field.allowed, ", ")
	}
	return nil
}

func number(key string, into *int, least, most int) field {
	return newField(key, strconv.Itoa(least)+"–"+strconv.Itoa(most), into, func(text string) (int, bool) {
		value, err := strconv.Atoi(text)
		return value, err == nil && value >= least && value <= most
	})
}

func toggle(key string, into *bool) field {
	return newField(key, "true, false", into, func(text string) (bool, bool) {
		text = strings.ToLower(text)
		on := slices.Contains([]string{"true", "on", "yes", "1"}, text)
		return on, on || slices.Contains([]string{"false", "off", "no", "0"}, text)
	})
}

func choice(key string, into *string, choices ...string) field {
	return newField(key, strings.Join(choices, ", "), into, func(text string) (string, bool) {
		text = strings.ToLower(text)
		return text, slices.Contains(choices, text)
	})
}

// list takes a JSON array, or entries between commas or line ends. It drops empty and repeated ones.
func list(key string, into *[]string) field {
	return newField(key, `["a", "b"]`, into, func(text string) ([]string, bool) {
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
	})
}
