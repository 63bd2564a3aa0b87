// Package wording turns codes with values into English or Chinese sentences.
// The page loads the same locale files, so each sentence is written once.
package wording

import (
	"cmp"
	"embed"
	"encoding/json"
	"io/fs"
	"regexp"
	"slices"
	"sync"
)

// The languages that have locale files.
const (
	English = "en"
	Chinese = "zh-CN"
)

// Languages are all that have sentences.
var Languages = []string{English, Chinese}

//go:embed locales
var locales embed.FS

var placeholder = regexp.MustCompile(`\{\{\w+\}\}`)

// sentences holds every file of a language in one table, by code.
var sentences = sync.OnceValue(func() map[string]map[string]string {
	tables := map[string]map[string]string{}
	for _, language := range Languages {
		table := map[string]string{}
		files, _ := fs.Glob(locales, "locales/"+language+"/*.json")
		for _, file := range files {
			text, _ := locales.ReadFile(file)
			if err := json.Unmarshal(text, &table); err != nil {
				panic(file + ": " + err.Error())
			}
		}
		tables[language] = table
	}
	return tables
})

// Reason is a code with the values that its sentence names. As an error it reads in English.
type Reason struct { //nolint:errname // It also explains results that are no errors.
	Code   string            `json:"code"`
	Values map[string]string `json:"values"`
	// Cause is a second sentence that follows this one.
	Cause *Reason `json:"cause,omitempty"`
}

// New makes a Reason from a code and alternating names and values.
func New(code string, pairs ...string) *Reason {
	values := make(map[string]string, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return &Reason{Code: code, Values: values}
}

// Because adds a cause to a new Reason.
func (r *Reason) Because(cause error) *Reason {
	r.Cause = Of(cause)
	return r
}

// In gives the sentence in a language, and its cause's.
func (r *Reason) In(language string) string {
	sentence := placeholder.ReplaceAllStringFunc(cmp.Or(sentences()[language][r.Code], r.Code), func(match string) string {
		return r.Values[match[2:len(match)-2]]
	})
	if r.Cause != nil {
		return sentence + " " + r.Cause.In(language)
	}
	return sentence
}

func (r *Reason) Error() string { return r.In(English) }

// Sentence gives the English sentence, or nil for no Reason, as the JSON that users see has it.
func (r *Reason) Sentence() *string {
	if r == nil {
		return nil
	}
	return new(r.Error())
}

// WithNew appends a reason, unless it is nil or the list says the same already.
func WithNew(reasons []*Reason, one *Reason) []*Reason {
	if one == nil || slices.ContainsFunc(reasons, func(other *Reason) bool { return other.Error() == one.Error() }) {
		return reasons
	}
	return append(reasons, one)
}
