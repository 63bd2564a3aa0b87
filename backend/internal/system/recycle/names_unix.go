//go:build unix

package recycle

import (
	"strconv"
	"strings"
)

// maxStemBytes leaves room for a number and ".trashinfo" within a file name's 255 bytes.
const maxStemBytes = 230

// nameInTrash gives the name to try the nth time, counting from 1.
func nameInTrash(name string, n int) string {
	if len(name) > maxStemBytes {
		name = strings.ToValidUTF8(name[:maxStemBytes], "")
	}
	if n == 1 {
		return name
	}
	return name + " " + strconv.Itoa(n)
}
