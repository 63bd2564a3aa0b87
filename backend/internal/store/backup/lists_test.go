package backup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestSmallListsCannotFillTheMemory(t *testing.T) {
	t.Parallel()
	hostile := &Record{Set: Set(t.TempDir())}
	for _, id := range []string{"a", "b"} {
		b := &Backup{
			&Record{Set: hostile.Set}, map[string]File{id: {Path: id, Since: "00000000"}},
			map[string]Conversation{id: {ID: id, Log: id, Title: strings.Repeat("x", maxListBytes*9/16)}},
		}
		_, err := b.writeLists(fsx.Direct)
		require.NoError(t, err)
		hostile.Lists = append(hostile.Lists, b.Lists...)
	}
	_, err := hostile.Open()
	require.ErrorIs(t, err, ErrDamaged)
}
