# Puts the folder on the user's PATH, and takes it off. NSIS's own strings would cut a PATH at 1024 characters, so it
# stays in memory of our own.

!define CURRENT_USER -2147483647
!define TEXT_NOT_EXPANDED 0x10000006
!define EXPANDABLE_TEXT 2
!define FILE_NOT_FOUND 2
!define LONGEST_PATH_BYTES 65536

# $R0 points to ";PATH;" and $R1 to the PATH within it, which has $R2 characters. $R3 points to ";FOLDER;", or is 0.
!macro ReadPath
  System::Alloc 131072
  Pop $R0
  IntPtrOp $R1 $R0 + 2
  System::Call 'kernel32::lstrcpyW(p R0, w ";")'
  System::Call 'advapi32::RegGetValueW(p ${CURRENT_USER}, w "Environment", w "Path", i ${TEXT_NOT_EXPANDED}, p 0, p R1, *i ${LONGEST_PATH_BYTES}) i .r0'
  ${If} $0 <> 0
  ${AndIf} $0 <> ${FILE_NOT_FOUND}
    Return
  ${EndIf}
  System::Call 'kernel32::lstrlenW(p R1) i .R2'
  System::Call 'kernel32::lstrcatW(p R0, w ";")'
  StrCpy $0 ";$INSTDIR;"
  System::Call 'shlwapi::StrStrIW(p R0, w r0) p .R3'
!macroend

# Stores the text at $R1, less its last character.
!macro WritePath
  System::Call 'kernel32::lstrlenW(p R1) i .r0'
  ${If} $0 <= 1
    DeleteRegValue HKCU Environment Path
  ${Else}
    IntOp $0 $0 * 2
    IntPtrOp $1 $R0 + $0
    System::Call '*$1(&i2 0)'
    System::Call 'advapi32::RegSetKeyValueW(p ${CURRENT_USER}, w "Environment", w "Path", i ${EXPANDABLE_TEXT}, p R1, i r0)'
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Function AddToPath
  !insertmacro ReadPath
  ${If} $R3 != 0
    Return
  ${EndIf}
  # The folder follows the last entry, and a semicolon that ended the PATH ends it still.
  IntOp $0 $R2 * 2
  IntPtrOp $1 $R0 + $0
  System::Call 'kernel32::lstrcpyW(w .r2, p r1)'
  StrCpy $0 "$INSTDIR;"
  ${If} $2 == ";;"
    System::Call 'kernel32::lstrcpyW(p r1, w ";")'
    ${IfThen} $R2 > 0 ${|} StrCpy $0 "$0;" ${|}
  ${EndIf}
  System::Call 'kernel32::lstrcatW(p R1, w r0)'
  !insertmacro WritePath
  WriteRegDWORD HKCU "${APP_KEY}" AddedToPath 1
FunctionEnd

Function un.RemoveFromPath
  # A folder that the user had put there stays.
  ReadRegDWORD $0 HKCU "${APP_KEY}" AddedToPath
  ${If} $0 != 1
    Return
  ${EndIf}
  !insertmacro ReadPath
  ${If} $R3 == 0
    Return
  ${EndIf}
  StrLen $0 ";$INSTDIR"
  IntOp $0 $0 * 2
  IntPtrOp $1 $R3 + $0
  System::Call 'kernel32::lstrlenW(p r1) i .r0'
  IntOp $0 $0 * 2
  IntOp $0 $0 + 2
  System::Call 'kernel32::RtlMoveMemory(p R3, p r1, p r0)'
  !insertmacro WritePath
FunctionEnd
