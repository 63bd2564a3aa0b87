# Stands in for Microsoft's bootstrapper, which would go online. It registers webview2.c as the runtime, and counts its runs.
Target amd64-unicode
OutFile "${OUTPUT}"
RequestExecutionLevel user
SilentInstall silent

!define RELEASE 130.0.0.0
!define RUNTIME {F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}

Section
  SetOutPath "C:\WebView2\${RELEASE}\EBWebView\x64"
  File /oname=EmbeddedBrowserWebView.dll "${LIBRARY}"
  WriteRegStr HKCU "Software\Microsoft\EdgeUpdate\Clients\${RUNTIME}" pv ${RELEASE}
  WriteRegStr HKCU "Software\Microsoft\EdgeUpdate\ClientState\${RUNTIME}" EBWebView "C:\WebView2\${RELEASE}"
  FileOpen $0 C:\WebView2\runs.txt a
  FileSeek $0 0 END
  FileWrite $0 "$CMDLINE$\n"
SectionEnd
