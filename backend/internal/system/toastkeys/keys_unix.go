//go:build unix

package toastkeys

// Find gives no keys.
func Find() ([]string, error) { return nil, nil }

// Remove has nothing to do.
func Remove() error { return nil }
