# Windows's own language chooses. The first is for all others.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Say ID ENGLISH CHINESE
  LangString ${ID} ${LANG_ENGLISH} "${ENGLISH}"
  LangString ${ID} ${LANG_SIMPCHINESE} "${CHINESE}"
!macroend

!insertmacro Say KeepersLanguage en zh-CN

!insertmacro Say Welcome \
  "DSH Keeper looks after your DeepSeek Harness conversations.$\n$\nSetup installs version ${VERSION} for you alone, with no need for an administrator. It adds Keeper to the Start menu, and the command dsh-keeper to your PATH.$\n$\nIt changes nothing in DSH. An upgrade keeps all your settings." \
  "DSH Keeper 帮你管理 DeepSeek Harness 的对话。$\n$\n安装程序只为当前用户安装 ${VERSION} 版，无需管理员权限。它会把 Keeper 加入“开始”菜单，并把 dsh-keeper 命令加入 PATH。$\n$\n安装不会改动 DSH。升级会保留你的全部设置。"
!insertmacro Say WindowsTooOld \
  "DSH Keeper needs 64-bit Windows 10 or later." \
  "DSH Keeper 需要 64 位的 Windows 10 或更高版本。"
!insertmacro Say InstallingWebView2 \
  "Downloading and installing Microsoft WebView2, which draws Keeper's window…" \
  "正在下载并安装 Microsoft WebView2，Keeper 的窗口需要它…"
!insertmacro Say NoWebView2 \
  "Microsoft WebView2 could not be installed. Keeper's window needs it, and will offer to try again when you open it. Check that this computer is online." \
  "未能安装 Microsoft WebView2。Keeper 的窗口需要它，打开时会再次询问是否安装。请确认这台电脑已联网。"

!insertmacro Say WillClose \
  "DSH Keeper is running. It will finish what it is doing, and quit." \
  "DSH Keeper 正在运行。它会先完成当前的操作，然后退出。"
!insertmacro Say Closing \
  "Waiting for DSH Keeper to quit…" \
  "正在等待 DSH Keeper 退出…"
!insertmacro Say StillRunning \
  "DSH Keeper's files are in use or read-only. Quit Keeper from its tray icon, end any dsh-keeper command in a terminal, and try again." \
  "DSH Keeper 的文件正在使用或为只读。请从托盘图标退出 Keeper，结束终端里的 dsh-keeper 命令，然后重试。"
!insertmacro Say NothingChanged \
  "Stopped. Nothing was changed." \
  "已停止，没有做任何改动。"

!insertmacro Say WhatIsRemoved \
  "This removes DSH Keeper, its plugin in DSH and its start at login. Your conversations, snapshots, Keeper's bin and its settings all stay." \
  "将移除 DSH Keeper、它在 DSH 中的插件以及登录时启动。你的对话、快照、Keeper 回收箱和设置都会保留。"
!insertmacro Say RestoreBin \
  "Entries in Keeper's bin: $1$\n$\nOnly Keeper can put them back in DSH. Restore them now?$\n$\nIf you choose No, they stay on disk, and you can restore them after installing Keeper again." \
  "Keeper 回收箱中有 $1 项。$\n$\n只有 Keeper 能把它们放回 DSH。现在还原吗？$\n$\n选择“否”，它们会留在磁盘上，重新安装 Keeper 后仍可还原。"
!insertmacro Say RemovingFromDSH \
  "Removing Keeper from DSH…" \
  "正在从 DSH 中移除 Keeper…"
!insertmacro Say NotRemovedFromDSH \
  "Keeper could not finish removing itself from DSH, or restoring its bin. The list behind this message says why. If DSH is running, quit it and retry.$\n$\nAbort keeps Keeper installed. Ignore uninstalls it anyway." \
  "未能从 DSH 中完全移除 Keeper，或未能还原回收箱。原因见后面的列表。如果 DSH 正在运行，请退出后重试。$\n$\n“中止”会保留 Keeper，“忽略”则继续卸载。"
!insertmacro Say StillInstalled \
  "Stopped. DSH Keeper is still installed." \
  "已停止，DSH Keeper 仍然保留。"
!insertmacro Say CannotRun \
  "Cannot start $INSTDIR\${CONSOLE_PROGRAM}." \
  "无法启动 $INSTDIR\${CONSOLE_PROGRAM}。"
!insertmacro Say WhatStays \
  "For anything left in Keeper's bin or queue, install Keeper again." \
  "如需处理 Keeper 回收箱或队列中剩下的内容，请重新安装 Keeper。"
