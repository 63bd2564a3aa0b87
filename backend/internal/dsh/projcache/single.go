package projcache

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// The single file can reach hundreds of megabytes, so it is always streamed, one record at a time.

const recordTable jsontext.Pointer = "/tables/sessions"

// readTries is generous: a second try begins right after a save, and Keeper reads the file faster than DSH writes it.
const readTries = 5

// ReadSingle reads the records in the single file, by id. A missing file has none.
func ReadSingle(path string) (map[string]*Record, error) {
	var records map[string]*Record
	err := untilUnchanged(path, func() error {
		records = map[string]*Record{}
		stamp := fsx.StampOf(path)
		return walk(path, walker{record: func(id string, decoder *jsontext.Decoder) (err error) {
			record := &Record{ID: id, Path: path, Stamp: stamp, Shared: true}
			records[id] = record
			record.Bytes, err = record.parse(decoder)
			return err
		}})
	})
	if err != nil {
		return nil, err
	}
	return records, nil
}

// untilUnchanged begins a reading again when DSH has replaced the file under it.
func untilUnchanged(path string, read func() error) error {
	for range readTries {
		if err := read(); !errors.Is(err, fsx.ErrChanged) {
			return err
		}
	}
	return wording.New("cache-kept-changing", "path", path)
}

// editSingle adds the records that are not there yet, and passes the others through edit, whose nil drops one.
// All else stays as it is spelled. A missing or broken file is left alone.
func editSingle(writer fsx.Writer, path string, add map[string][]byte, edit func(id string, record []byte) []byte) error {
	if !fsx.Exists(path) {
		return nil
	}
	add = maps.Clone(add)
	err := writer.WriteStream(path, func(out io.Writer) error {
		encoder := jsontext.NewEncoder(out, append(tolerant, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))...)
		write := func(id string, value jsontext.Value) error {
			if err := encoder.WriteToken(jsontext.String(id)); err != nil {
				return err
			}
			return encoder.WriteValue(value)
		}
		return walk(path, walker{
			other: encoder.WriteToken,
			record: whole(func(id string, value jsontext.Value) error {
				delete(add, id)
				if value = edit(id, value); value == nil {
					return nil
				}
				return write(id, value)
			}),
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
	record   func(id string, decoder *jsontext.Decoder) error
	tableEnd func() error
	other    func(jsontext.Token) error
}

// whole makes a receiver of records of one that takes their text.
func whole(take func(id string, value jsontext.Value) error) func(string, *jsontext.Decoder) error {
	return func(id string, decoder *jsontext.Decoder) error {
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		return take(id, value)
	}
}

// walk never has the file open while it parses, so that DSH can replace it. It then gives fsx.ErrChanged.
func walk(path string, visitor walker) error {
	file, err := fsx.InPieces(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	decoder := jsontext.NewDecoder(file, tolerant...)
	if err = visitor.document(decoder); err == nil {
		if _, err = decoder.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			return ErrBroken.New("path", path)
		}
	}
	// The decoder calls it a syntax error when reading fails inside a value.
	if unread, failed := errors.AsType[*fs.PathError](err); failed {
		return unread
	} else if errors.Is(err, fsx.ErrChanged) {
		return fsx.ErrChanged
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
		if err := w.record(name.String(), decoder); err != nil {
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
