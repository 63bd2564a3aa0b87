/* Gives Wine's own answers at less cost. Most of a test's time goes to round trips to Wine's server. */

static SRWLOCK remembering = SRWLOCK_INIT;

/* Each stat and each listing asks a driver's process about the volume, in a dozen round trips. Drive C does not change. */
static NTSTATUS WINAPI query_volume(HANDLE file, IO_STATUS_BLOCK *status, void *data, ULONG size, FS_INFORMATION_CLASS kind) {
    static struct { ULONG_PTR length; BYTE data[1024]; } answers[2];
    struct { UNICODE_STRING name; WCHAR text[LONGEST_PATH]; } object;
    if ((kind != FileFsVolumeInformation && kind != FileFsAttributeInformation)
        || NtQueryObject(file, ObjectNameInformation, &object, sizeof object, NULL)
        || !object.name.Buffer || wcsncmp(object.name.Buffer, L"\\??\\C:\\", 7)) {
        return NtQueryVolumeInformationFile(file, status, data, size, kind);
    }
    __auto_type answer = &answers[kind == FileFsVolumeInformation];
    AcquireSRWLockExclusive(&remembering);
    if (!answer->length && !NtQueryVolumeInformationFile(file, status, answer->data, sizeof answer->data, kind)) {
        answer->length = status->Information;
    }
    ULONG_PTR length = answer->length;
    ReleaseSRWLockExclusive(&remembering);
    if (!length || length > size) return NtQueryVolumeInformationFile(file, status, data, size, kind);
    memcpy(data, answer->data, status->Information = length);
    return status->Status = STATUS_SUCCESS;
}

/* Go's runtime naps for microseconds by setting a timer and waiting for it. A plain sleep needs no server. */
static DWORD elapsed_timer; /* A slot in each thread's own storage. */

static BOOL WINAPI set_timer(HANDLE timer, const LARGE_INTEGER *due, LONG period, PTIMERAPCROUTINE call, void *with, BOOL wake) {
    const LONGLONG millisecond = 10000, longest_nap = 10 * millisecond;
    if (period || call || due->QuadPart > 0 || -due->QuadPart > longest_nap) return SetWaitableTimer(timer, due, period, call, with, wake);
    Sleep((millisecond - 1 - due->QuadPart) / millisecond);
    TlsSetValue(elapsed_timer, timer);
    return TRUE;
}

static DWORD WINAPI wait_for(HANDLE object, DWORD milliseconds) {
    if (!object || object != TlsGetValue(elapsed_timer)) return WaitForSingleObject(object, milliseconds);
    TlsSetValue(elapsed_timer, NULL);
    return WAIT_OBJECT_0;
}

/* Wine stops a process to read its memory, so a command line is read once. A later process with its id began later. */
typedef struct { DWORD id; FILETIME began; USHORT bytes; WCHAR *text; } known_process;

static known_process *find_known(HANDLE process, DWORD id) {
    static known_process known[256];
    known_process *slot = &known[id / 4 % ARRAYSIZE(known)];
    FILETIME began = {0}, ended = {0}, unused;
    if (!GetProcessTimes(process, &began, &ended, &unused, &unused) || ended.dwHighDateTime || slot->id != id
        || CompareFileTime(&began, &slot->began)) {
        free(slot->text);
        *slot = (known_process){id, began};
    }
    return slot;
}
