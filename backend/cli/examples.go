package cli

// An example's line is what follows the program's name. It quotes with " alone, which every shell reads.
type example struct{ purpose, line string }

// examples are listed by the name of their command.
var examples = map[string][]example{
	"": {
		{"Try the window on a sample home", "--demo"},
		{"See what has been idle for two weeks", "archive --idle 14d"},
		{"Archive it", "archive --idle 14d --yes"},
	},
	"list": {
		{"What has been idle for a month and is not archived yet", "list --active --idle 30d"},
		{"One workspace, for a script", "list --workspace notes-cli --json"},
	},
	"show": {
		{"Read it by the start of its id", "show 76c1eda3"},
		{"Save it as Markdown, with its secrets masked", "show 76c1eda3 --markdown > conversation.md"},
	},
	"search": {
		{"Conversations that hold both words", "search csv importer"},
		{"Also in tool calls, in the last two weeks", `search "permission denied" --tools --since 14d`},
	},
	"usage": {
		{"Tokens by model in the last month", "usage --by model --since 30d"},
		{"What each month cost", "usage --by month"},
		{"Disk use by workspace", "usage --disk"},
	},
	"prices list": {{"The prices that you have entered", "prices list"}},
	"prices set": {
		{"Prices for a million tokens", "prices set deepseek-chat --input 2 --output 8 --cache-read 0.5 --currency CNY"},
		{"New prices, which leave earlier days as they were", "prices set deepseek-chat --input 1 --output 4 --from 2026-12-01"},
	},
	"prices remove": {{"Show no cost for this model", "prices remove deepseek-chat"}},
	"handover": {
		{"Print the brief", "handover 76c1eda3"},
		{"Start the new conversation in a connected DSH", "handover 76c1eda3 --start --yes"},
	},
	"reject": {
		{"See what it asks to be allowed", "reject 76c1eda3"},
		{"Refuse that", "reject 76c1eda3 --yes"},
	},
	"stop": {{"Cancel its turn, and its subagents'", "stop 76c1eda3 --yes"}},
	"archive": {
		{"Preview what is idle for two weeks", "archive --idle 14d"},
		{"Archive two conversations", "archive 76c1eda3 715f56ac --yes"},
	},
	"unarchive": {{"Show it in DSH's sidebar again", "unarchive 76c1eda3 --yes"}},
	"delete": {
		{"Preview what is archived and three months idle", "delete --archived --idle 90d"},
		{"Delete one into Keeper's bin", "delete 76c1eda3 --to bin --yes"},
	},
	"backup create":  {{"Back up to another drive", "backup create --to ../backups"}},
	"backup list":    {{"Those in the folder that the settings name", "backup list"}},
	"backup show":    {{"The conversations in the newest", "backup show latest"}},
	"backup verify":  {{"Read everything back", "backup verify"}},
	"backup restore": {{"Preview bringing one conversation back", "backup restore latest 76c1eda3"}, {"All, on a new machine", "backup restore latest --all --from ../backups --yes"}},
	"bin list":       {{"What can be restored", "bin list"}},
	"bin restore":    {{"Put a conversation back in DSH", "bin restore 76c1eda3 --yes"}, {"Check one that you took out of the system's bin", "bin restore ./recovered"}},
	"bin purge":      {{"Delete one entry for good", "bin purge 76c1eda3 --yes"}},
	"bin empty":      {{"Preview deleting every entry for good", "bin empty"}},
	"checkpoint":     {{"Record the folder that you are in", "checkpoint ."}},
	"snapshots list": {{"The largest first", "snapshots list"}},
	"snapshots clean": {
		{"Preview those of conversations that are a month idle", "snapshots clean --idle 30d"},
		{"Recycle one conversation's", "snapshots clean 76c1eda3 --yes"},
	},
	"disk":             {{"Each part of the home, and how to clean it", "disk"}},
	"attachments list": {{"Those that no log or bin entry names", "attachments list"}},
	"attachments clean": {
		{"Preview recycling all that nothing names", "attachments clean --unused"},
		{"Recycle one", "attachments clean 805498d6 --yes"},
	},
	"generations list": {{"What DSH left beside the logs that it converted", "generations list"}},
	"generations clean": {
		{"Preview recycling them all", "generations clean --all"},
		{"Recycle one conversation's", "generations clean 76c1eda3 --yes"},
	},
	"auto-archive status": {{"What is due, and what is protected", "auto-archive status"}},
	"auto-archive run": {
		{"Preview a run", "auto-archive run"},
		{"Make it", "auto-archive run --yes"},
	},
	"auto-archive restore": {{"Undo the run that 'history' lists under this id", "auto-archive restore 3f9a21c7 --yes"}},
	"history":              {{"Each run with its items", "history --json"}},
	"favorite":             {{"Protect two conversations", "favorite 76c1eda3 715f56ac"}},
	"unfavorite":           {{"Let it be deleted again", "unfavorite 76c1eda3"}},
	"lock":                 {{"Keep it where it is", "lock 76c1eda3"}},
	"unlock":               {{"Let it be moved or deleted again", "unlock 76c1eda3"}},
	"rename":               {{"Name it, in DSH's sidebar too", `rename 76c1eda3 "CSV importer: quoted commas" --yes`}},
	"tag":                  {{"Add two tags, which 'list --tag' finds", `tag 76c1eda3 bug "needs review"`}},
	"untag":                {{"Take one off", "untag 76c1eda3 bug"}},
	"note":                 {{"Write its note", `note 76c1eda3 "Fixed in 2.1"`}, {"Remove it", "note 76c1eda3 --clear"}},
	"move": {
		{"Preview, with the files that it created", "move 76c1eda3 --to ../web-shop"},
		{"Move the conversation alone", "move 76c1eda3 --to ../web-shop --no-files --yes"},
	},
	"relink": {{"After you renamed a project's folder", "relink projects/notes projects/notes-cli --yes"}},
	"export": {
		{"Every conversation, in one zip", "export --all --with-snapshots --out backup.zip"},
		{"Pass one on", "export 76c1eda3 --out one.zip"},
	},
	"import": {
		{"Preview what it holds", "import backup.zip"},
		{"Bring in an export from another machine", `import backup.zip --map "D:/work=projects" --yes`},
	},
	"rewind": {
		{"Preview going back to just before turn 3", "rewind 76c1eda3 --turn 3"},
		{"Go back, and ask differently", `rewind 76c1eda3 --turn 3 --resend "Keep the old flags" --yes`},
		{"Restore only the files", "rewind 76c1eda3 --turn 3 --files-only --yes"},
	},
	"redo": {
		{"Go on as if the last rewind had not happened", "redo 76c1eda3 --yes"},
		{"Preview it, with the files as they were then", "redo 76c1eda3 --with-files"},
	},
	"changes": {
		{"Every file that it changed", "changes 76c1eda3"},
		{"What turn 3 did, line by line", "changes 76c1eda3 --turn 3 --diff"},
	},
	"file history": {{"Its versions, from all conversations", "file history src/import.go"}},
	"file restore": {{"Put back a version that 'file history' lists", "file restore src/import.go --version 5d41402a --yes"}},
	"check": {
		{"A quick look", "check"},
		{"When DSH does not start, or a conversation does not load", "check --deep"},
	},
	"clean": {
		{"Preview all the advice", "clean"},
		{"Remove only the cache records that have no log", "clean --kind ghost-cache --yes"},
	},
	"repair": {
		{"Preview every repair", "repair --all"},
		{"Repair one conversation", "repair 76c1eda3 --yes"},
	},
	"startup try": {
		{"See DSH's own error", "startup try"},
		{"Also find the plugin at fault", "startup try --find-plugin"},
	},
	"startup points":  {{"The configurations that Keeper has kept", "startup points"}},
	"startup diff":    {{"What has changed since DSH last started well", "startup diff"}},
	"startup restore": {{"Go back to how it was then", "startup restore --yes"}},
	"startup plugins": {{"Their ids, and which are on", "startup plugins"}},
	"startup off":     {{"Start DSH without it", "startup off web/dsh-some-plugin --yes"}},
	"startup on":      {{"Have DSH load it again", "startup on web/dsh-some-plugin --yes"}},

	"host":          {{"Will a change apply at once, or wait?", "host"}},
	"bridge status": {{"Works with DSH stopped too", "bridge status"}},
	"bridge install": {
		{"See what would be written", "bridge install"},
		{"Connect Keeper to DSH", "bridge install --yes"},
	},
	"bridge remove": {{"Disconnect", "bridge remove --yes"}},
	"queue list":    {{"What waits", "queue list"}},
	"queue run":     {{"After you have quit DSH", "queue run"}},
	"queue cancel":  {{"Drop what waits for one conversation", "queue cancel 76c1eda3"}},
	"queue dismiss": {{"Once you have read the notices", "queue dismiss"}},
	"watch":         {{"One line of JSON for each alert", "watch --json"}},
	"config get": {
		{"All settings", "config get"},
		{"One value", "config get archiveIdleHours"},
	},
	"config set": {
		{"Mute the alerts", "config set alertSound false"},
		{"Switch auto-archive on", "config set autoArchive true"},
	},
	"plugins list":   {{"What the plugins have left in this home", "plugins list"}},
	"plugins import": {{"Take over their settings, stars, locks and bin entries", "plugins import --yes"}},
	"self-test":      {{"After installing Keeper", "self-test"}},
	"log":            {{"For a bug report", "log --lines 500 > keeper-log.txt"}},
	"uninstall": {
		{"See what would go, and what stays", "uninstall"},
		{"Put deleted conversations back, then remove Keeper from DSH", "uninstall --yes --restore-bin"},
	},
	"help":                  {{"The same as 'bin restore --help'", "help bin restore"}},
	"completion bash":       {{"bash", "completion bash > ~/.local/share/bash-completion/completions/dsh-keeper"}},
	"completion zsh":        {{"zsh", `completion zsh > "${fpath[1]}/_dsh-keeper"`}},
	"completion fish":       {{"fish", "completion fish > ~/.config/fish/completions/dsh-keeper.fish"}},
	"completion powershell": {{"PowerShell: add this line to $PROFILE", "completion powershell | Out-String | Invoke-Expression"}},
}
