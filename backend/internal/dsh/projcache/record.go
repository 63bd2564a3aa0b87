// Package projcache reads and edits DSH's projection cache in both its layouts: one file for all records (0.1), and
// one file for each (0.2). The cache only decorates DSH's list, but it holds titles and excerpts of private text.
package projcache

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// DSH reads these versions of a record's own file.
const (
	oldestVersion = 3
	newestVersion = 7
)

// Record is what a list needs of one cache record.
type Record struct {
	ID string
	// Path is its file. Stamp is that file's, also when it holds other records.
	Path  string
	Stamp fsx.Stamp
	// Shared is true for a record in the single file.
	Shared bool
	Bytes  int64

	// Format is that of the log that it was made from.
	Format    int
	CreatedAt int64
	Cwd       string
	Title     string
	// Listed says that the record has the row that Blank and LastPromptAt come from.
	Listed       bool
	Blank        bool
	LastPromptAt int64
	// Seq is the last event that both the title and that row have taken in.
	Seq int64

	isSeeded bool
	usable   bool
}

// parse passes over the decoder's next value once, and gives its size.
func (r *Record) parse(decoder *jsontext.Decoder) (size int64, err error) {
	var titleSeq, listingSeq int64
	row := func(name []byte) error {
		switch string(name) {
		case "title":
			return withValue(decoder, func(row gjson.Result) { r.Title, titleSeq = strings.Clone(row.Get("val").Str), row.Get("seq").Int() })
		case "sessionListMetadata":
			return withValue(decoder, func(row gjson.Result) {
				listing := row.Get("val")
				r.Listed, r.Blank, r.LastPromptAt = listing.IsObject(), listing.Get("blank").Bool(), listing.Get("lastPromptAt").Int()
				listingSeq = row.Get("seq").Int()
			})
		}
		return skip(decoder)
	}
	size, err = members(decoder, func(name []byte) error {
		switch string(name) {
		case "identity":
			return withValue(decoder, r.takeIdentity)
		case "rows":
			_, err := members(decoder, row)
			return err
		}
		return skip(decoder)
	})
	r.Seq = min(titleSeq, listingSeq)
	return size, err
}

func (r *Record) takeIdentity(identity gjson.Result) {
	r.usable = identity.IsObject()
	r.CreatedAt = identity.Get("createdAt").Int()
	// Cloned, or each record would keep the JSON around it alive.
	r.Cwd = strings.Clone(identity.Get("cwd").Str)
	r.Format = int(identity.Get("formatVersion").Int())
	r.isSeeded = identity.Get("isSeeded").Bool()
}

// Describes says whether the record was made from the log with this header. Only then does its title count.
func (r *Record) Describes(header sessionlog.Header) bool {
	return r.usable && r.CreatedAt == header.CreatedAt && r.Cwd == header.Cwd &&
		r.Format <= header.Version && (r.Format < 2 || r.isSeeded == header.IsSeeded)
}

// Current says whether the other rows count too. They do not once the log has been migrated.
func (r *Record) Current(header sessionlog.Header) bool {
	return r.Listed && r.Describes(header) && r.Format == header.Version
}
