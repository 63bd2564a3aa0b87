//go:build production || dev

package native

/*
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>

enum { FOLLOW_SYSTEM, LIGHT, DARK };

static gboolean apply_theme(gpointer data) {
	const char *property = "gtk-application-prefer-dark-theme";
	GtkSettings *settings = gtk_settings_get_default();
	int theme = GPOINTER_TO_INT(data);
	gboolean is_dark;
	g_object_get(settings, property, &is_dark, NULL);
	if (theme == FOLLOW_SYSTEM) {
		gtk_settings_reset_property(settings, property);
	} else if (is_dark != (theme == DARK)) {
		// GTK loads its theme again even for the same value.
		g_object_set(settings, property, theme == DARK, NULL);
	}
	return G_SOURCE_REMOVE;
}

// GTK may be used only from its main loop.
static void set_theme(int theme) { g_idle_add(apply_theme, GINT_TO_POINTER(theme)); }
*/
import "C"

// SetTheme colours what GTK draws for the page, whatever the page's color-scheme: calendars, scroll bars and file dialogs.
func (a *app) SetTheme(theme string) {
	switch theme {
	case "dark":
		C.set_theme(C.DARK)
	case "light":
		C.set_theme(C.LIGHT)
	default:
		C.set_theme(C.FOLLOW_SYSTEM)
	}
}
