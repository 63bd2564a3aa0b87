/* Makes Wine 8 answer as Windows does where Keeper depends on it, so that the programs under test need no change.
   It is built as bcryptprimitives.dll, which Wine lacks and Go's runtime loads before anything else. */
#define WIN32_NO_STATUS
#include <windows.h>
#undef WIN32_NO_STATUS
#include <ntstatus.h>
#include <winternl.h>
#include <ntsecapi.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 4096 };

#include "shortcuts.h"

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) {
    return RtlGenRandom(buffer, (ULONG)size);
}

/* Wine has no POSIX delete or rename. Go falls back to the older calls only on the answer of an older Windows. */
static NTSTATUS WINAPI set_information(HANDLE file, IO_STATUS_BLOCK *status, void *data, ULONG size, FILE_INFORMATION_CLASS kind) {
    NTSTATUS result = NtSetInformationFile(file, status, data, size, kind);
    return result == STATUS_NOT_IMPLEMENTED ? STATUS_INVALID_INFO_CLASS : result;
}

/* Wine reports success and makes no link. Windows gives an ordinary user this refusal. */
static BOOLEAN WINAPI create_symbolic_link(const WCHAR *link, const WCHAR *target, DWORD flags) {
    SetLastError(ERROR_PRIVILEGE_NOT_HELD);
    return FALSE;
}

/* Wine gives up on a path of more than 260 characters. The kernel's name for it differs only in starting with \??\. */
static DWORD WINAPI final_path(HANDLE file, WCHAR *path, DWORD size, DWORD flags) {
    struct { UNICODE_STRING name; WCHAR text[LONGEST_PATH]; } object;
    DWORD length = GetFinalPathNameByHandleW(file, path, size, flags);
    if (length || GetLastError() != ERROR_MORE_DATA || flags) return length;
    if (NtQueryObject(file, ObjectNameInformation, &object, sizeof object, NULL)) return 0;
    length = object.name.Length / sizeof(WCHAR);
    if (length >= size) return length + 1;
    lstrcpynW(path, object.name.Buffer, length + 1);
    path[1] = L'\\';
    return length;
}

static BOOL is_open(const WCHAR *path) {
    HANDLE alone = CreateFileW(path, GENERIC_READ, 0, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (alone == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(alone);
    return FALSE;
}

static BOOL holds_open_file(WCHAR path[LONGEST_PATH]) {
    WIN32_FIND_DATAW child;
    BOOL found = FALSE;
    size_t end = wcslen(path);
    HANDLE children = FindFirstFileW(wcscat(path, L"\\*"), &child);
    if (children == INVALID_HANDLE_VALUE) return FALSE;
    do {
        if (!wcscmp(child.cFileName, L".") || !wcscmp(child.cFileName, L"..")) continue;
        wcscpy(path + end + 1, child.cFileName);
        found = is_open(path) || (child.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY && holds_open_file(path));
    } while (!found && FindNextFileW(children, &child));
    FindClose(children);
    return found;
}

/* Wine renames a folder in which something is open. Windows refuses. */
static BOOL WINAPI move_file(const WCHAR *from, const WCHAR *to, DWORD flags) {
    WCHAR path[LONGEST_PATH];
    if (!holds_open_file(wcscpy(path, from))) return MoveFileExW(from, to, flags);
    SetLastError(ERROR_ACCESS_DENIED);
    return FALSE;
}

static void read_command_line(known_process *into) {
    HANDLE process = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, into->id);
    PROCESS_BASIC_INFORMATION basic;
    RTL_USER_PROCESS_PARAMETERS *parameters;
    UNICODE_STRING line;
    if (!process) return;
    if (!NtQueryInformationProcess(process, ProcessBasicInformation, &basic, sizeof basic, NULL)
        && ReadProcessMemory(process, &basic.PebBaseAddress->ProcessParameters, &parameters, sizeof parameters, NULL)
        && ReadProcessMemory(process, &parameters->CommandLine, &line, sizeof line, NULL)
        && (into->text = realloc(into->text, line.Length + 1))
        && ReadProcessMemory(process, line.Buffer, into->text, line.Length, NULL)) {
        into->bytes = line.Length;
    }
    CloseHandle(process);
}

/* Wine lacks ProcessCommandLineInformation, whose answer is a counted string followed by its text. */
static NTSTATUS WINAPI query_process(HANDLE process, PROCESSINFOCLASS kind, void *data, ULONG size, ULONG *needed) {
    const int command_line_information = 60;
    UNICODE_STRING *answer = data;
    NTSTATUS result = STATUS_ACCESS_DENIED;
    if (kind != command_line_information) return NtQueryInformationProcess(process, kind, data, size, needed);
    AcquireSRWLockExclusive(&remembering);
    known_process *known = find_known(process, GetProcessId(process));
    if (!known->bytes) read_command_line(known);
    if (known->bytes) {
        *needed = sizeof *answer + known->bytes;
        result = size < *needed ? STATUS_INFO_LENGTH_MISMATCH : STATUS_SUCCESS;
        if (!result) *answer = (UNICODE_STRING){known->bytes, known->bytes, memcpy(answer + 1, known->text, known->bytes)};
    }
    ReleaseSRWLockExclusive(&remembering);
    return result;
}

static FARPROC WINAPI look_up(HMODULE module, const char *name) {
    static const struct { const char *name; void *function; } replacements[] = {
        {"GetProcAddress", look_up},
        {"NtSetInformationFile", set_information},
        {"CreateSymbolicLinkW", create_symbolic_link},
        {"GetFinalPathNameByHandleW", final_path},
        {"MoveFileExW", move_file},
        {"NtQueryInformationProcess", query_process},
    };
    for (size_t i = 0; i < ARRAYSIZE(replacements) && !IS_INTRESOURCE(name); i++) {
        if (!strcmp(name, replacements[i].name)) return replacements[i].function;
    }
    return GetProcAddress(module, name);
}

static void replace_import(const WCHAR *name, void *original, void *replacement) {
    BYTE *module = (BYTE *)GetModuleHandleW(name);
    IMAGE_NT_HEADERS *headers = (void *)(module + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(module + imports); imports && library->Name; library++) {
        for (void **slot = (void *)(module + library->FirstThunk); *slot; slot++) {
            DWORD protection;
            if (*slot != original || !VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) continue;
            *slot = replacement;
            VirtualProtect(slot, sizeof *slot, protection, &protection);
        }
    }
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    elapsed_timer = TlsAlloc();
    /* Go finds every system call but its runtime's through the GetProcAddress that its program imports. */
    replace_import(NULL, GetProcAddress, look_up);
    replace_import(NULL, SetWaitableTimer, set_timer);
    replace_import(NULL, WaitForSingleObject, wait_for);
    replace_import(L"kernelbase", GetProcAddress(GetModuleHandleW(L"ntdll"), "NtQueryVolumeInformationFile"), query_volume);
    return TRUE;
}
