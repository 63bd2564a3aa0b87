//go:build production

// Package frontend has the built page.
package frontend

import "embed"

// Page has dist/index.html and what it loads.
//
//go:embed all:dist
var Page embed.FS
