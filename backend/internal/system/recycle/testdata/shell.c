/* A stand-in for Windows's IFileOperation, which Wine lacks. It is compiled against the SDK's headers,
   so the GUIDs, flags and method order that it uses owe nothing to the Go code under test. */
#define COBJMACROS
#define INITGUID
#include <windows.h>
#include <shlobj.h>

/* In the order of the constants in operation_windows_test.go. */
enum behaviour { RECYCLES, CANNOT_RECYCLE, DESTROYS_UNANNOUNCED, FAILS_HALFWAY, STAYS_SILENT, ABORTS, FINDS_IT_OPEN, FINDS_IT_TOO_DEEP,
                 FINDS_IT_TOO_LARGE, KEEPS_THE_SINK, FINDS_THE_FOLDER_OPEN, IS_DENIED };

static enum behaviour behaviour;
static WCHAR bin[MAX_PATH];
static DWORD flags;
static IShellItem *item;
static IFileOperationProgressSink *sink;

static ULONG WINAPI release(IFileOperation *self) {
    if (sink && behaviour != KEEPS_THE_SINK) IFileOperationProgressSink_Release(sink);
    return 0;
}

static HRESULT WINAPI set_flags(IFileOperation *self, DWORD value) {
    flags = value;
    return S_OK;
}

static HRESULT WINAPI delete_item(IFileOperation *self, IShellItem *what, IFileOperationProgressSink *given) {
    void *other = self;
    if (IFileOperationProgressSink_QueryInterface(given, &IID_IShellItem, &other) != E_NOINTERFACE || other) return E_UNEXPECTED;
    if (IFileOperationProgressSink_QueryInterface(given, &IID_IUnknown, &other) != S_OK || other != given) return E_UNEXPECTED;
    if (IFileOperationProgressSink_QueryInterface(given, &IID_IUnknown, NULL) != E_POINTER) return E_UNEXPECTED;
    if (IFileOperationProgressSink_AddRef(given) != 3) return E_UNEXPECTED;
    if (IFileOperationProgressSink_Release(given) != 2 || IFileOperationProgressSink_Release(given) != 1) return E_UNEXPECTED;
    item = what;
    return IFileOperationProgressSink_QueryInterface(given, &IID_IFileOperationProgressSink, (void **)&sink);
}

static void destroy(const WCHAR *folder, const WCHAR *below) {
    WCHAR list[MAX_PATH + 2] = {0};
    SHFILEOPSTRUCTW operation = {.wFunc = FO_DELETE, .pFrom = list, .fFlags = FOF_NO_UI};
    lstrcatW(lstrcpyW(list, folder), below);
    SHFileOperationW(&operation);
}

static HRESULT call_other_methods(void) {
    IFileOperationProgressSinkVtbl *m = sink->lpVtbl;
    return m->StartOperations(sink) | m->UpdateProgress(sink, 1, 0)
        | m->PreRenameItem(sink, 0, item, NULL) | m->PostRenameItem(sink, 0, item, NULL, S_OK, NULL)
        | m->PreMoveItem(sink, 0, item, NULL, NULL) | m->PostMoveItem(sink, 0, item, NULL, NULL, S_OK, NULL)
        | m->PreCopyItem(sink, 0, item, NULL, NULL) | m->PostCopyItem(sink, 0, item, NULL, NULL, S_OK, NULL)
        | m->PreNewItem(sink, 0, item, NULL) | m->PostNewItem(sink, 0, item, NULL, NULL, 0, S_OK, NULL)
        | m->ResetTimer(sink) | m->PauseTimer(sink) | m->ResumeTimer(sink) | m->FinishOperations(sink, S_OK);
}

static HRESULT act_on(const WCHAR *path) {
    DWORD intent = behaviour == CANNOT_RECYCLE ? 0 : TSF_DELETE_RECYCLE_IF_POSSIBLE;
    HRESULT answer = IFileOperationProgressSink_PreDeleteItem(sink, intent, item);
    if (FAILED(answer)) return answer;
    switch (behaviour) {
    case RECYCLES:
    case ABORTS:
    case KEEPS_THE_SINK:
        MoveFileW(path, bin);
        return IFileOperationProgressSink_PostDeleteItem(sink, intent, item, COPYENGINE_S_DONT_PROCESS_CHILDREN, item);
    case FAILS_HALFWAY:
        destroy(path, L"\\logs");
        return IFileOperationProgressSink_PostDeleteItem(sink, intent, item, E_FAIL, NULL);
    case FINDS_IT_OPEN:
        IFileOperationProgressSink_PostDeleteItem(sink, intent, item, COPYENGINE_E_SHARING_VIOLATION_SRC, NULL);
        return COPYENGINE_E_CANCELLED;
    case FINDS_THE_FOLDER_OPEN:
        destroy(path, L"\\logs");
        IFileOperationProgressSink_PostDeleteItem(sink, intent, item, COPYENGINE_E_SHARING_VIOLATION_DEST, NULL);
        return COPYENGINE_E_CANCELLED;
    case IS_DENIED:
        return COPYENGINE_E_ACCESS_DENIED_SRC;
    case FINDS_IT_TOO_DEEP:
        return COPYENGINE_E_RECYCLE_PATH_TOO_LONG;
    case FINDS_IT_TOO_LARGE:
        return COPYENGINE_E_RECYCLE_SIZE_TOO_BIG;
    case STAYS_SILENT:
        destroy(path, L"");
        return S_OK;
    default:
        destroy(path, L"");
        return IFileOperationProgressSink_PostDeleteItem(sink, intent, item, S_OK, NULL);
    }
}

static HRESULT WINAPI perform(IFileOperation *self) {
    const DWORD wanted = FOF_ALLOWUNDO | FOF_NO_UI | FOF_NO_CONNECTED_ELEMENTS | FOFX_RECYCLEONDELETE | FOFX_EARLYFAILURE;
    APTTYPE apartment;
    APTTYPEQUALIFIER qualifier;
    WCHAR *path;
    HRESULT result;
    if (FAILED(CoGetApartmentType(&apartment, &qualifier)) || apartment == APTTYPE_MTA) return RPC_E_WRONG_THREAD;
    if (flags != wanted || call_other_methods() != S_OK) return E_UNEXPECTED;
    if (FAILED(result = IShellItem_GetDisplayName(item, SIGDN_FILESYSPATH, &path))) return result;
    result = act_on(path);
    CoTaskMemFree(path);
    return result;
}

static HRESULT WINAPI any_aborted(IFileOperation *self, BOOL *aborted) {
    *aborted = behaviour == ABORTS;
    return S_OK;
}

static IFileOperationVtbl methods = {
    .Release = release,
    .SetOperationFlags = set_flags,
    .DeleteItem = delete_item,
    .PerformOperations = perform,
    .GetAnyOperationsAborted = any_aborted,
};
static IFileOperation operation = {&methods};

__declspec(dllexport) void NewOperation(enum behaviour how, const WCHAR *destination, IFileOperation **result) {
    behaviour = how;
    lstrcpynW(bin, destination, MAX_PATH);
    flags = 0;
    sink = NULL;
    *result = &operation;
}

/* COM lets a holder give up its reference at any time, also after the operation has ended. */
__declspec(dllexport) ULONG ReleaseKeptSink(void) { return IFileOperationProgressSink_Release(sink); }

/* Answers as SHQueryRecycleBinW does, with the SDK's layout of the structure. */
__declspec(dllexport) HRESULT WINAPI QueryBin(const WCHAR *root, SHQUERYRBINFO *info) {
    if (info->cbSize != sizeof *info) return E_INVALIDARG;
    info->i64Size = 5LL << 30;
    info->i64NumItems = 7;
    return S_OK;
}
