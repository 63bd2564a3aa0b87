package needs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"image"
	_ "image/gif" // The four formats that DSH stores.
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	_ "golang.org/x/image/webp" // The fourth.

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

var attachmentID = lazy.Regexp(`^sha256:[0-9a-f]{64}$`)

// Attachment is what a log says of an image or a file.
type Attachment struct {
	Digest, Name string
	IsFile       bool
	// Shape is zero for a file.
	Shape Shape
}

// Shape is what DSH compares between an image and its reference.
type Shape struct {
	MediaType            string
	Bytes, Width, Height int64
}

func attachmentOf(reference gjson.Result, isFile bool) (Attachment, bool) {
	id := reference.Get("attachmentId").Str
	a := Attachment{Digest: strings.Clone(strings.TrimPrefix(id, "sha256:")), Name: strings.Clone(reference.Get("name").Str), IsFile: isFile}
	if !isFile {
		a.Shape = Shape{
			strings.Clone(reference.Get("mediaType").Str),
			reference.Get("bytes").Int(), reference.Get("width").Int(), reference.Get("height").Int(),
		}
	}
	// A file's name becomes part of a path.
	return a, attachmentID().MatchString(id) && (!isFile || filepath.IsLocal(a.Name) && !strings.ContainsAny(a.Name, `/\`))
}

func (a Attachment) in(home layout.Home, store string) string {
	return filepath.Join(home.Attachments(), store, a.Digest[:2], a.Digest)
}

// Path is where DSH looks for it.
func (a Attachment) Path(home layout.Home) string {
	if a.IsFile {
		return filepath.Join(a.in(home, "files"), a.Name)
	}
	return a.in(home, "objects")
}

// Spare finds the right bytes in DSH's other stores or under a name that file sync gave them, or gives "".
func (a Attachment) Spare(home layout.Home) string {
	for _, folder := range []string{filepath.Dir(a.in(home, "objects")), filepath.Dir(a.in(home, "file-objects")), a.in(home, "files")} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); strings.Contains(path, a.Digest) && path != a.Path(home) {
				if digest, _ := fsx.Hash(path); digest == a.Digest {
					return path
				}
			}
		}
	}
	return ""
}

// Stored is what lies at an attachment's path.
type Stored struct {
	// Digest is empty where there is no file.
	Digest string
	// Shape is zero unless Keeper can read it as an image.
	Shape Shape
	// Unknown says that it may be sound: it cannot be read, or lies behind a link that leads nowhere today.
	Unknown bool

	hasExif bool
}

var exifMarks = map[string]string{"jpeg": "Exif\x00", "png": "eXIf", "webp": "EXIF", "gif": "Exif\x00"}

// Inspect reads what lies at an attachment's path.
func (a Attachment) Inspect(home layout.Home) Stored {
	path := a.Path(home)
	if fsx.IsAbsent(path) {
		for path != filepath.Dir(path) && !fsx.Exists(path) {
			path = filepath.Dir(path)
		}
		_, err := os.Stat(path)
		return Stored{Unknown: err != nil}
	}
	if a.IsFile {
		digest, err := fsx.Hash(path)
		return Stored{Digest: digest, Unknown: err != nil}
	}
	data, err := fsx.ReadFile(path)
	digest := sha256.Sum256(data)
	stored := Stored{Digest: hex.EncodeToString(digest[:]), Unknown: err != nil}
	if config, format, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
		stored.Shape = Shape{"image/" + format, int64(len(data)), int64(config.Width), int64(config.Height)}
		stored.hasExif = bytes.Contains(data, []byte(exifMarks[format]))
	}
	return stored
}

// Trouble is why DSH cannot use an attachment.
type Trouble string

// The troubles.
const (
	NoTrouble Trouble = ""
	Missing   Trouble = "missing"
	// Altered has other bytes than its name promises.
	Altered Trouble = "altered"
	// Misdescribed is sound, but the log gives it another type or size.
	Misdescribed Trouble = "misdescribed"
)

// Judge makes the comparisons that DSH makes before each request.
func (a Attachment) Judge(stored Stored) Trouble {
	// Later versions of DSH swap width and height according to the EXIF orientation.
	turned := stored.Shape
	turned.Width, turned.Height = turned.Height, turned.Width
	switch {
	case stored.Unknown:
		return NoTrouble
	case stored.Digest == "":
		return Missing
	case stored.Digest != a.Digest:
		return Altered
	case stored.Shape == Shape{} || stored.Shape == a.Shape || stored.hasExif && turned == a.Shape:
		return NoTrouble
	}
	return Misdescribed
}
