// Stands in for WebView2, which Wine lacks, so that the real app opens a window, with nothing in it.
// Every method succeeds and does nothing, except those that hand over the next object.
#include <windows.h>

enum { QUERY_INTERFACE, FIRST_METHOD = 3, GET_CORE_WEBVIEW2 = 25, EXECUTE_SCRIPT = 29, METHODS = 200 };

typedef struct { void **methods; } Object;
typedef HRESULT (*Completed)(Object *handler, HRESULT result, Object *made);

static void *tables[4][METHODS];
static Object environment = {tables[0]}, controller = {tables[1]}, webview = {tables[2]}, settings = {tables[3]};

static HRESULT succeed(void) { return S_OK; }
static HRESULT giveSelf(Object *self, REFIID id, Object **out) { *out = self; return S_OK; }
static HRESULT giveWebview(Object *self, Object **out) { *out = &webview; return S_OK; }
static HRESULT giveSettings(Object *self, Object **out) { *out = &settings; return S_OK; }
// A test makes this file to have WebView2 fail at the next event.
static HRESULT executeScript(void) { return GetFileAttributesA("C:\\WebView2\\fail") == INVALID_FILE_ATTRIBUTES ? S_OK : E_FAIL; }

static HRESULT complete(Object *handler, Object *made) { return ((Completed)handler->methods[FIRST_METHOD])(handler, S_OK, made); }
static HRESULT makeController(Object *self, HWND parent, Object *handler) { return complete(handler, &controller); }

__declspec(dllexport) HRESULT CreateWebViewEnvironmentWithOptionsInternal(BOOL unused, int kind, PCWSTR data, Object *options, Object *handler) {
	for (int table = 0; table < 4; table++) {
		for (int method = 0; method < METHODS; method++) {
			tables[table][method] = method == QUERY_INTERFACE ? (void *)giveSelf : (void *)succeed;
		}
	}
	environment.methods[FIRST_METHOD] = makeController;
	controller.methods[GET_CORE_WEBVIEW2] = giveWebview;
	webview.methods[FIRST_METHOD] = giveSettings;
	webview.methods[EXECUTE_SCRIPT] = executeScript;
	return complete(handler, &environment);
}
