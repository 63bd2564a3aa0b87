//go:build bindings

package native

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// Run opens nothing in this build: it writes frontend/wailsjs and returns.
func Run(_ cli.Launch, _ *window.Shell, services []any) error {
	if err := wails.Run(&options.App{Bind: services}); err != nil {
		return err
	}
	// Wails generates no unions, and no type that no bound method names.
	union := "export type Request ="
	for _, request := range keeper.Requests() {
		union += fmt.Sprintf("\n  | ({ action: %q } & %s)", request.Action(), typeScript(reflect.TypeOf(request)))
	}
	return fsx.Direct.WriteFile("frontend/wailsjs/go/requests.ts", []byte(union+"\n"))
}

// typeScript describes the JSON of a Go type.
func typeScript(of reflect.Type) string {
	switch kind := of.Kind(); {
	case kind == reflect.String || of == reflect.TypeFor[[]byte]():
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Pointer:
		return typeScript(of.Elem())
	case kind == reflect.Slice:
		return typeScript(of.Elem()) + "[]"
	case kind == reflect.Map:
		return "Record<string, " + typeScript(of.Elem()) + ">"
	case kind != reflect.Struct:
		return "number"
	}
	var fields []string
	for _, field := range reflect.VisibleFields(of) {
		if name := strings.Replace(field.Tag.Get("json"), ",omitempty", "?", 1); name != "" && name != "-" {
			fields = append(fields, name+": "+typeScript(field.Type))
		}
	}
	return "{ " + strings.Join(fields, "; ") + " }"
}
