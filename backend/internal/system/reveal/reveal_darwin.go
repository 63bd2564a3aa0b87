package reveal

import "os/exec"

// Show selects an absolute path in the Finder.
func Show(path string) error { return launch(exec.Command("/usr/bin/open", "-R", path)) }
