//go:build production

package native

import "dsh-keeper/frontend"

var page = frontend.Page

const singleInstance = true
