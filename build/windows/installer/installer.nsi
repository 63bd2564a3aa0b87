# The per-user installer. `go run ./build/task package` defines VERSION, PROGRAMS, WEBVIEW2_SETUP and OUTPUT.

# Wine runs a 64-bit installer without 32-bit libraries. NSIS for Windows comes with the 32-bit kind alone.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
# LZMA would save only a tenth of the size, and slow every build.
SetCompressor zlib

!define NAME "DSH Keeper"
!define WINDOW_PROGRAM "dsh-keeper.exe"
!define CONSOLE_PROGRAM "dsh-keeper.com"
!define NOTICES "THIRD-PARTY-NOTICES.txt"
!define UNINSTALLER "Uninstall ${NAME}.exe"
!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\dsh-keeper"
!define WEBVIEW2_KEY "Software\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
RequestExecutionLevel user
AllowSkipFiles off
BrandingText "${NAME} ${VERSION}"
ShowUninstDetails show
ManifestDPIAware true

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "${NAME}"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "${NAME} Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

!include MUI2.nsh
!include FileFunc.nsh
!include WinVer.nsh
!include x64.nsh
!include running.nsh
!include path.nsh

Var isUpgrade

!define MUI_ICON "..\icon.ico"
!define MUI_UNICON "..\icon.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP side.bmp
!define MUI_UNFINISHPAGE_NOAUTOCLOSE

!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipInUpgrade
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOW_PROGRAM}"
!insertmacro MUI_PAGE_FINISH

!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WhatIsRemoved)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!include wording.nsh

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "$(WindowsTooOld)" /SD IDOK
    Abort
  ${EndIf}
  # An upgrade stays in its folder, which the login entry and DSH's page point to.
  ReadRegStr $0 HKCU "${APP_KEY}" InstallLocation
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\${WINDOW_PROGRAM}"
    StrCpy $INSTDIR $0
    StrCpy $isUpgrade yes
  ${EndIf}
FunctionEnd

Function SkipInUpgrade
  ${If} $isUpgrade == yes
    Abort
  ${EndIf}
FunctionEnd

# An upgrade only replaces files. It never runs the old uninstaller, which would take Keeper out of DSH.
Section
  !insertmacro CloseKeeper
  SetOutPath "$INSTDIR"
  File "${PROGRAMS}\${WINDOW_PROGRAM}"
  File "${PROGRAMS}\${CONSOLE_PROGRAM}"
  File "${PROGRAMS}\${NOTICES}"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  CreateShortcut "${SHORTCUT}" "$INSTDIR\${WINDOW_PROGRAM}"
  Call ListInApps
  Call AddToPath
  Call InstallWebView2
  ${If} ${Silent}
  ${AndIf} $wasOpen == yes
    Exec '"$INSTDIR\${WINDOW_PROGRAM}" --hidden'
  ${EndIf}
SectionEnd

Function ListInApps
  WriteRegStr HKCU "${APP_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${APP_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APP_KEY}" DisplayIcon "$INSTDIR\${WINDOW_PROGRAM}"
  WriteRegStr HKCU "${APP_KEY}" Publisher "${NAME}"
  WriteRegStr HKCU "${APP_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${APP_KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${APP_KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${APP_KEY}" NoModify 1
  WriteRegDWORD HKCU "${APP_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${APP_KEY}" EstimatedSize $0
FunctionEnd

!macro ReturnIfWebView2In ROOT
  ReadRegStr $0 ${ROOT} "${WEBVIEW2_KEY}" pv
  ${If} $0 != ""
  ${AndIf} $0 != "0.0.0.0"
    Return
  ${EndIf}
!macroend

Function InstallWebView2
  SetRegView 32
  !insertmacro ReturnIfWebView2In HKLM
  !insertmacro ReturnIfWebView2In HKCU
  DetailPrint "$(InstallingWebView2)"
  InitPluginsDir
  File "/oname=$PLUGINSDIR\MicrosoftEdgeWebview2Setup.exe" "${WEBVIEW2_SETUP}"
  ClearErrors
  ExecWait '"$PLUGINSDIR\MicrosoftEdgeWebview2Setup.exe" /silent /install' $0
  ${If} ${Errors}
  ${OrIf} $0 <> 0
    MessageBox MB_ICONEXCLAMATION "$(NoWebView2)" /SD IDOK
  ${EndIf}
FunctionEnd

!include uninstaller.nsh
