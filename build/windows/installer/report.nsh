# Runs Keeper and shows what it prints. That is UTF-8, which nsExec would garble in titles and paths.

!define UTF8 65001
!define USE_STANDARD_HANDLES 0x100
!define NO_WINDOW 0x08000000
!define LINE_LENGTH 80

# Takes the command line in $R1, and sets $R2 to its exit status.
Function un.RunAndReport
  InitPluginsDir
  GetTempFileName $0 $PLUGINSDIR
  FileOpen $R3 $0 a
  System::Call 'kernel32::SetHandleInformation(p R3, i 1, i 1)'
  # STARTUPINFO and PROCESS_INFORMATION. A p stands also for fields that are padded to a pointer's size.
  System::Call '*(&l${NSIS_PTR_SIZE}, p, p, p, i, i, i, i, i, i, i, i ${USE_STANDARD_HANDLES}, p, p, p, p R3, p R3) p .r1'
  System::Call '*(p, p, i, i) p .r2'
  System::Call 'kernel32::CreateProcessW(p 0, w R1, p 0, p 0, i 1, i ${NO_WINDOW}, p 0, p 0, p r1, p r2) i .r0'
  ${If} $0 = 0
    DetailPrint "$(CannotRun)"
    StrCpy $R2 1
    Return
  ${EndIf}
  System::Call '*$2(p .r0)'
  System::Call 'kernel32::WaitForSingleObject(p r0, i -1)'
  System::Call 'kernel32::GetExitCodeProcess(p r0, *i .R2)'
  Call un.ShowPrinted
  FileClose $R3
FunctionEnd

# Appends to the file $R3 its own text as UTF-16, which NSIS can read by the line.
Function un.ShowPrinted
  FileSeek $R3 0 END $0
  FileSeek $R3 0
  System::Alloc $0
  Pop $1
  IntOp $3 $0 * 2
  System::Alloc $3
  Pop $2
  System::Call 'kernel32::ReadFile(p R3, p r1, i r0, *i, p 0)'
  System::Call 'kernel32::MultiByteToWideChar(i ${UTF8}, i 0, p r1, i r0, p r2, i r0) i .r3'
  IntOp $3 $3 * 2
  System::Call 'kernel32::WriteFile(p R3, p r2, i r3, *i, p 0)'
  FileSeek $R3 $0
  ${Do}
    FileReadUTF16LE $R3 $0
    ${IfThen} $0 == "" ${|} ${Break} ${|}
    StrCpy $0 $0 -1
    # The list cuts off a long line, and with it the reason for a failure.
    ${Do}
      StrCpy $1 $0 ${LINE_LENGTH}
      DetailPrint $1
      StrCpy $0 $0 "" ${LINE_LENGTH}
    ${LoopUntil} $0 == ""
  ${Loop}
FunctionEnd
