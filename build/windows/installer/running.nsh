# Asks a running Keeper to quit, and waits. It is never ended by force, as it may be in the middle of a change.

Var wasOpen

!define /ifndef WM_QUIT 0x12
!define QUERY_LIMITED_INFORMATION 0x1000
!define QUARTER_SECONDS_FOR_WINDOW 240
!define QUARTER_SECONDS_FOR_COMMAND 8

# Sets $1 to this installation's window of a class and $2 to its thread, or $1 to 0. Other programs use these classes too.
!macro FindOwnWindow CLASS
  StrCpy $1 0
  ${Do}
    FindWindow $1 "${CLASS}" "" 0 $1
    ${If} $1 == 0
      ${Break}
    ${EndIf}
    System::Call 'user32::GetWindowThreadProcessId(p r1, *i .r3) i .r2'
    System::Call 'kernel32::OpenProcess(i ${QUERY_LIMITED_INFORMATION}, i 0, i r3) p .r3'
    System::Call 'kernel32::QueryFullProcessImageNameW(p r3, i 0, w .r4, *i ${NSIS_MAX_STRLEN})'
    System::Call 'kernel32::CloseHandle(p r3)'
  ${LoopUntil} $4 == "$INSTDIR\${WINDOW_PROGRAM}"
!macroend

# Sets $0 to yes if the program runs, for then it cannot be opened for writing.
!macro NoteIfInUse PROGRAM
  ${If} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $1 "$INSTDIR\${PROGRAM}" a
    ${If} ${Errors}
      StrCpy $0 yes
    ${Else}
      FileClose $1
    ${EndIf}
  ${EndIf}
!macroend

!macro CloseKeeper
  look:
  StrCpy $R0 ${QUARTER_SECONDS_FOR_COMMAND}
  !insertmacro FindOwnWindow wailsWindow
  StrCpy $R2 $1
  StrCpy $R1 $2
  !insertmacro FindOwnWindow SystrayClass
  ${If} $1 != 0
  ${OrIf} $R2 != 0
    MessageBox MB_OKCANCEL|MB_ICONINFORMATION "$(WillClose)" /SD IDOK IDCANCEL stop
    DetailPrint "$(Closing)"
    StrCpy $wasOpen yes
    StrCpy $R0 ${QUARTER_SECONDS_FOR_WINDOW}
    # The tray quits when its icon's window is closed, and takes the window's process with it.
    ${If} $1 != 0
      SendMessage $1 ${WM_CLOSE} 0 0 /TIMEOUT=5000
    ${EndIf}
    # Version 1.0.0, and a window whose tray has died, finish their work and exit when the window's message loop ends.
    ${If} $R2 != 0
      System::Call 'user32::PostThreadMessageW(i R1, i ${WM_QUIT}, p 0, p 0)'
    ${EndIf}
  ${EndIf}
  ${For} $R1 1 $R0
    StrCpy $0 no
    !insertmacro NoteIfInUse "${WINDOW_PROGRAM}"
    !insertmacro NoteIfInUse "${CONSOLE_PROGRAM}"
    StrCmp $0 no closed
    Sleep 250
  ${Next}
  MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDRETRY look
  stop:
  Abort "$(NothingChanged)"
  closed:
!macroend
