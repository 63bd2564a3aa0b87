// What DSH's own tools can do to files. A test holds these lists against those in dsh/filecalls.

/** @import { ToolRun } from '../../types/snapshots.js' */

/** @param {string} names */
const setOf = (names) => new Set(names.split(/\s+/))

/** These name each file before they change it. */
export const FILE_TOOLS = setOf('write edit str_replace_editor apply_patch')

/** These wait for the user, or for a subagent, which has spans of its own. */
export const WAITS = setOf('ask_user_question exit_plan_mode subagent subagent_fork ralph wait_agent')

/** These spend most of their time on subagents, so what else changes meanwhile may be the user's. */
export const RUNS_AGENTS = setOf('workflow')

const QUIET = setOf(`read read_image glob grep web_search web_fetch skill todo_write create_goal get_goal update_goal
  schedule_create schedule_delete schedule_list job_list job_output job_kill terminal_list terminal_read terminal_close
  send_message interrupt_agent list_agents report present cordis_inspect_list cordis_inspect_query cordis_inspect_self
  lsp list_subagent_models schedule_update plugin_market propose_action list_mcp_resources list_mcp_resource_templates
  read_mcp_resource session_search session_trace session_event_read session_event_search session_event_trace
  team_task_create team_task_get team_task_list team_task_update working_directory`)

/**
 * Any tool that is not known, such as an MCP server's, may change anything.
 * @param {ToolRun} run
 */
export function canChangeFiles({ name, arguments: given }) {
  return !QUIET.has(name) && !WAITS.has(name) && !(name === 'str_replace_editor' && given?.command === 'view')
}
