package projcache

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// The single file can reach hundreds of megabytes, so it is always streamed, one record at a time.

const recordTable jsontext.Pointer = "/tables/sessions"

// tolerant accepts what JavaScript writes, such as half an emoji at the end of a cut excerpt.
var tolerant = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// ReadSingle reads the records in the single file, by id. A missing file has none.
func ReadSingle(path string) (map[string]*Record, error) {
	stamp := fsx.StampOf(path)
	records := map[string]*Record{}
	err := walk(path, walker{record: func(id string, value jsontext.Value) error {
		record := &Record{ID: id, Path: path, Stamp: stamp, Shared: true, Bytes: int64(len(value))}
		record.parse(gjson.ParseBytes(value))
		records[id] = record
		return nil
	}})
	if err != nil {
		return nil, err
	}
	return records, nil
}

// editSingle adds the records that are not there yet, and passes the others through edit, whose nil drops one.
// All else stays as it is spelled. A missing or broken file is left alone.
func editSingle(path string, add map[string][]byte, edit func(id string, record []byte) []byte) error {
	if !fsx.Exists(path) {
		return nil
	}
	add = maps.Clone(add)
	err := fsx.WriteStream(path, func(out io.Writer) error {
		encoder := jsontext.NewEncoder(out, append(tolerant, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))...)
		write := func(id string, value jsontext.Value) error {
			if err := encoder.WriteToken(jsontext.String(id)); err != nil {
				return err
			}
			return encoder.WriteValue(value)
		}
		return walk(path, walker{
			other: encoder.WriteToken,
			record: func(id string, value jsontext.Value) error {
				delete(add, id)
				if value = edit(id, value); value == nil {
					return nil
				}
				return write(id, value)
			},
			tableEnd: func() error {
				for _, id := range slices.Sorted(maps.Keys(add)) {
					if err := write(id, add[id]); err != nil {
						return err
					}
				}
				return nil
			},
		})
	})
	if isBroken(err) {
		return nil
	}
	return err
}

// walker receives each record, the end of the records, and every other token. The last two may be nil.
type walker struct {
	record   func(id string, value jsontext.Value) error
	tableEnd func() error
	other    func(jsontext.Token) error
}

func walk(path string, visitor walker) error {
	file, err := fsx.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	decoder := jsontext.NewDecoder(file, tolerant...)
	if err = visitor.document(decoder); err == nil {
		if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
			return ErrBroken.New("path", path)
		}
	}
	syntax, broken := errors.AsType[*jsontext.SyntacticError](err)
	// The decoder does not export this error.
	if broken && syntax.Err.Error() == "exceeded max depth" {
		return fsx.TooDeep(path)
	}
	if broken || errors.Is(err, io.EOF) {
		return ErrBroken.New("path", path)
	}
	return err
}

func (w walker) document(decoder *jsontext.Decoder) error {
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		opensTable := token.Kind() == '{' && decoder.StackPointer() == recordTable
		if w.other != nil {
			err = w.other(token)
		}
		if err == nil && opensTable {
			err = w.table(decoder)
		}
		if err != nil || decoder.StackDepth() == 0 {
			return err
		}
	}
}

func (w walker) table(decoder *jsontext.Decoder) error {
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		id := name.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := w.record(id, value); err != nil {
			return err
		}
	}
	if w.tableEnd == nil {
		return nil
	}
	return w.tableEnd()
}

// ErrBroken says that DSH's single cache file cannot be parsed.
const ErrBroken wording.Kind = "cache-broken"
