!include report.nsh

# Files are removed by name, because the folder may hold others.
Section Uninstall
  !insertmacro CloseKeeper
  Call un.RemoveFromDSH
  DetailPrint "$(WhatStays)"
  # Keeper's report of what stays is the last thing in view.
  SetDetailsPrint textonly
  Call un.RemoveFromPath
  Delete "${SHORTCUT}"
  Delete "$INSTDIR\${WINDOW_PROGRAM}"
  Delete "$INSTDIR\${CONSOLE_PROGRAM}"
  Delete "$INSTDIR\${NOTICES}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${APP_KEY}"
SectionEnd

Function un.RemoveFromDSH
  Call un.OfferToRestore
  DetailPrint "$(RemovingFromDSH)"
  StrCpy $R1 '"$INSTDIR\${CONSOLE_PROGRAM}" uninstall --yes --language $(KeepersLanguage) $R0'
  ${Do}
    Call un.RunAndReport
    ${If} $R2 = 0
      Return
    ${EndIf}
    # Stopping leaves the program that can finish the job.
    MessageBox MB_ABORTRETRYIGNORE|MB_ICONEXCLAMATION "$(NotRemovedFromDSH)" /SD IDABORT IDRETRY again IDIGNORE ignored
    Abort "$(StillInstalled)"
    again:
  ${Loop}
  ignored:
FunctionEnd

# Sets $R0 to the flag that restores the entries of Keeper's bin, or to nothing.
Function un.OfferToRestore
  StrCpy $R0 --restore-bin
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /RESTORE $1
  ${IfNot} ${Errors}
    Return
  ${EndIf}
  nsExec::ExecToStack '"$INSTDIR\${CONSOLE_PROGRAM}" uninstall --bin-entries'
  Pop $0
  Pop $1
  IntOp $1 $1 + 0
  ${If} $0 == 0
  ${AndIf} $1 > 0
    MessageBox MB_YESNO|MB_ICONQUESTION "$(RestoreBin)" /SD IDNO IDYES restore
  ${EndIf}
  StrCpy $R0 ""
  restore:
FunctionEnd
