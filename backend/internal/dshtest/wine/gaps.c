/* Fills the gaps of Wine 8 that stop a Go program, so that the programs under test need no change.
   It is built as bcryptprimitives.dll, which Wine lacks and Go's runtime loads before anything else. */
#define WIN32_NO_STATUS
#include <windows.h>
#undef WIN32_NO_STATUS
#include <ntstatus.h>
#include <ntsecapi.h>
#include <string.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) {
    return RtlGenRandom(buffer, (ULONG)size);
}

static NTSTATUS(WINAPI *wine_set_information)(HANDLE, void *, void *, ULONG, int);

/* Wine has no POSIX delete or rename. Go falls back to the older calls only on the answer of an older Windows. */
static NTSTATUS WINAPI set_information(HANDLE file, void *status, void *information, ULONG size, int kind) {
    NTSTATUS result = wine_set_information(file, status, information, size, kind);
    return result == STATUS_NOT_IMPLEMENTED ? STATUS_INVALID_INFO_CLASS : result;
}

/* Wine reports success and makes no link. Windows gives an ordinary user this refusal. */
static BOOLEAN WINAPI create_symbolic_link(const WCHAR *link, const WCHAR *target, DWORD flags) {
    SetLastError(ERROR_PRIVILEGE_NOT_HELD);
    return FALSE;
}

static FARPROC WINAPI look_up(HMODULE module, const char *name) {
    FARPROC found = GetProcAddress(module, name);
    if (!found || IS_INTRESOURCE(name)) return found;
    if (!strcmp(name, "CreateSymbolicLinkW")) return (FARPROC)create_symbolic_link;
    if (strcmp(name, "NtSetInformationFile")) return found;
    wine_set_information = (void *)found;
    return (FARPROC)set_information;
}

/* Go finds every system call through the GetProcAddress that its program imports. */
static void replace_look_up(BYTE *program) {
    IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(program + imports); imports && library->Name; library++) {
        for (void **slot = (void *)(program + library->FirstThunk); *slot; slot++) {
            DWORD protection;
            if (*slot != (void *)GetProcAddress || !VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) continue;
            *slot = (void *)look_up;
            VirtualProtect(slot, sizeof *slot, protection, &protection);
        }
    }
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
    if (reason == DLL_PROCESS_ATTACH) replace_look_up((BYTE *)GetModuleHandleW(NULL));
    return TRUE;
}
