//go:build unix

package catalog

type systemWatcher = folderWatcher

func newSystemWatcher(string) (*systemWatcher, error) { return newFolderWatcher() }
