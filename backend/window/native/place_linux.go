//go:build production || dev

package native

/*
// Most symbols are WebKit's, so the program starts sooner when that library is searched first.
#cgo webkit2_41 pkg-config: webkit2gtk-4.1
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>

static gboolean move_window(gpointer data) {
	GdkPoint *corner = data;
	GList *all = gtk_window_list_toplevels();
	for (GList *one = all; one; one = one->next) {
		GtkWindow *window = one->data;
		if (G_OBJECT_TYPE(window) != GTK_TYPE_WINDOW || gtk_window_get_window_type(window) != GTK_WINDOW_TOPLEVEL) continue;
		int width, height;
		gtk_window_get_size(window, &width, &height);
		GdkMonitor *nearest = gdk_display_get_monitor_at_point(gdk_display_get_default(), corner->x + width / 2, corner->y + height / 2);
		if (!nearest) continue;
		GdkRectangle area;
		gdk_monitor_get_workarea(nearest, &area);
		gtk_window_move(window,
			MAX(area.x, MIN(corner->x, area.x + area.width - width)),
			MAX(area.y, MIN(corner->y, area.y + area.height - height)));
	}
	g_list_free(all);
	return G_SOURCE_REMOVE;
}

// The lower priority puts it after Wails's own centring and showing.
static void place_window(int x, int y) {
	GdkPoint *corner = g_new(GdkPoint, 1);
	*corner = (GdkPoint){x, y};
	g_idle_add_full(G_PRIORITY_DEFAULT_IDLE + 1, move_window, corner, g_free);
}
*/
import "C"

import "dsh-keeper/backend/window"

// place puts the window where it was, or on the nearest monitor, which Wails cannot name. Wayland ignores it.
func place(size window.Size) {
	if size.Corner != nil && !size.Maximised {
		C.place_window(C.int(size.Corner.X), C.int(size.Corner.Y))
	}
}
