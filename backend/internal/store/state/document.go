package state

import (
	"encoding/json"
	"maps"

	"dsh-keeper/backend/internal/fsx"
)

const formatVersion = 1

func readDocument(version int, path string) (map[string]json.RawMessage, error) {
	var document map[string]json.RawMessage
	if _, err := fsx.ReadVersioned(path, version, &document); err != nil {
		return nil, err
	}
	return document, nil
}

// editDocument sets some top-level keys, and keeps the others, which a later release may have written.
func editDocument(writer fsx.Writer, path string, values map[string]any) error {
	return editDocumentOf(writer, formatVersion, path, values)
}

func editDocumentOf(writer fsx.Writer, version int, path string, values map[string]any) error {
	stored, err := readDocument(version, path)
	if err != nil {
		return err
	}
	document := map[string]any{}
	for key, value := range stored {
		document[key] = value
	}
	document["version"] = version
	maps.Copy(document, values)
	return writer.WriteJSON(path, document)
}
