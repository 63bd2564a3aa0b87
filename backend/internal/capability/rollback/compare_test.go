package rollback

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/wording"
)

func TestAComparisonExplainsWhatLinesCannotShow(t *testing.T) {
	const same = "The text is the same. "
	for _, c := range []struct {
		from, to, want string
		hasLines       bool
	}{
		{"a\r\nb\r\n", "a\nb\n", same + "The line endings change from CRLF to LF.", false},
		{"a\r\nb\n", "a\nb\r\n", same + "Some line endings change between CRLF and LF.", false},
		{"a\n", "\ufeffa\n", same + "A byte order mark (BOM) is added.", false},
		{"\ufeffa\nb\r\n", "a\nb\n", same + "The line endings change from CRLF + LF to LF. The byte order mark (BOM) is removed.", false},
		{"\xff\xfea\x00", "a", same + "The encoding changes from UTF-16 LE to UTF-8.", false},
		{"a", "a\r\n", same + "A newline is added at the end.", true},
		{"a\nb\n", "a\nb", same + "The newline at the end is removed.", true},
		{"a\r\nb\r\n", "a\nc\n", "The line endings change from CRLF to LF.", true},
		{"a\r\n", "b\r\n", "", true},
		{"", "\ufeffnew\r\n", "", true},
	} {
		diff, why := Compare(fileWith(c.from, 0), fileWith(c.to, 0))
		assert.Equal(t, c.hasLines, diff != "", "%q", c.from)
		if c.want == "" {
			assert.Nil(t, why, "%q", c.from)
		} else {
			assert.EqualError(t, why, c.want)
		}
	}

	logged := fileWith("a\n", 0)
	logged.Doubt = wording.New("rollback-spelling")
	_, why := Compare(logged, fileWith("b\r\n", 0))
	assert.Nil(t, why, "the log's endings are not the file's")
}
