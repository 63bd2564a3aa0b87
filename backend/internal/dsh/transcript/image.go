package transcript

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"net/http"
	"slices"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

const maxImageBytes = 20 << 20

var (
	attachmentID = lazy.Regexp(`^sha256:([0-9a-f]{64})$`)
	imageTypes   = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}
)

// Image gives an attached image as a data URL. Its bytes tell its type, whatever the log says.
func Image(home layout.Home, id string) (string, error) {
	missing, unfit := wording.New("viewer-image-missing"), wording.New("viewer-image-unfit", "limit", "20 MiB")
	digest := attachmentID().FindStringSubmatch(id)
	if digest == nil {
		return "", missing
	}
	path := home.Join("attachments", "v1", "objects", digest[1][:2], digest[1])
	if fsx.StampOf(path).Size > maxImageBytes {
		return "", unfit
	}
	data, err := fsx.ReadFile(path)
	switch mediaType := http.DetectContentType(data); {
	case errors.Is(err, fs.ErrNotExist):
		return "", missing
	case err != nil:
		return "", err
	case !slices.Contains(imageTypes, mediaType):
		return "", unfit
	default:
		return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data), nil
	}
}
