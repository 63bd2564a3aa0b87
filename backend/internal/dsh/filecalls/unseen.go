package filecalls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/lazy"
)

var (
	shellTools = []string{"bash", "pwsh", "powershell", "shell", "exec_command", "terminal_send"}
	// quietTools are DSH's own that change no project file, or only through subagents that have logs.
	// Any other tool, such as a plugin's or an MCP server's, may change anything.
	quietTools = strings.Fields(`read read_image glob grep web_search web_fetch skill todo_write ask_user_question exit_plan_mode
		create_goal get_goal update_goal schedule_create schedule_delete schedule_list job_list job_output job_kill
		terminal_list terminal_read terminal_close subagent subagent_fork ralph send_message interrupt_agent list_agents report
		present cordis_inspect_list cordis_inspect_query cordis_inspect_self wait_agent
		lsp list_subagent_models schedule_update plugin_market propose_action list_mcp_resources list_mcp_resource_templates
		read_mcp_resource session_search session_trace session_event_read session_event_search session_event_trace
		team_task_create team_task_get team_task_list team_task_update working_directory`)

	detaches = lazy.Regexp(`(?im)[^&>|]&\s*$|\b(?:nohup|setsid|disown|start-(?:thread)?job|start-process|start\s+(?:"[^"]*"\s+)?/b)\b`)
	// detachesWithin matches an & that more follows, but not PowerShell's call operator. hereText may be any language.
	detachesWithin = lazy.Regexp(`[^\s&>|;=({][ \t]*&[\s;)]`)
	hereText       = lazy.Regexp(`(?s)<<.*|@['"].*`)
	literals       = lazy.Regexp(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`(?:\\\\.|[^`\\\\])*`")
	// reachesOut matches a program's ways round DSH's tools, outside its strings. loadsModule matches inside them too.
	reachesOut  = lazy.Regexp(`\b(?:import|require|process|global|globalThis|eval|exec|Function|constructor|fs|open|Deno|Bun)\b`)
	loadsModule = lazy.Regexp(`\b(?:import|getBuiltinModule)\(\s*\W(?:node:)?(?:fs|child_process)\b`)
)

// mayChangeUnseen says that a tool may change files with no record of it.
func mayChangeUnseen(tool string) bool {
	return !ChangesFiles(tool) && !slices.Contains(quietTools, tool)
}

// asCommand gives a call of such a tool.
func (p *pending) asCommand() *Command {
	command := &Command{Call: p.Call, cwd: p.cwd, isJob: p.arguments.Get("run_in_background").Bool()}
	command.MayKeepRunning = command.isJob || strings.HasPrefix(p.Tool, "terminal_")
	switch code := p.text("code"); {
	case slices.Contains(shellTools, p.Tool):
		command.Text = cmp.Or(p.text("command"), p.text("cmd"), p.text("text"))
		command.MayKeepRunning = command.MayKeepRunning || detaches().MatchString(command.Text) ||
			detachesWithin().MatchString(literals().ReplaceAllString(hereText().ReplaceAllString(command.Text, ""), "text"))
	case p.Tool == "run_code":
		command.Text = p.Tool + "\n" + code
		// The files that it merely passes to DSH's tools are in the log, and do not count as named.
		command.parsed = !loadsModule().MatchString(code) && !reachesOut().MatchString(literals().ReplaceAllString(code, ""))
	default:
		command.Text = strings.Join(event.CallWords(p.Tool, p.arguments), "\n")
	}
	return command
}

// IsJob says that DSH ran it as a background job, and so knows when it ends.
func (c *Command) IsJob() bool { return c.isJob }

// followJobs notes where all that ran in the background is over: DSH has no job left, or has loaded the log afresh.
func (r *Reader) followJobs(kind string, line []byte) {
	switch kind {
	case "job/registered":
		r.jobs++
		return
	case "job/settled":
		if r.jobs--; r.jobs > 0 {
			return
		}
	}
	r.jobs = 0
	for _, command := range r.Shell {
		if command.MayKeepRunning && command.Until == 0 && (kind != "job/settled" || command.isJob) {
			command.Until = gjson.GetBytes(line, "seq").Int()
		}
	}
}
