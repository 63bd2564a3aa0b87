//go:build unix

package console

// Attach has nothing to do: the streams are inherited.
func Attach() {}
