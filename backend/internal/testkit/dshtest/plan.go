package dshtest

// EnterPlanMode runs /plan, after which a PlanReview reply waits for the user.
func (d *DSH) EnterPlanMode(id string) {
	d.t.Helper()
	d.Command(id, "/plan")
}

// PlanReview presents a plan. Outside plan mode, DSH refuses it at once.
func PlanReview(heading string) Reply {
	return ToolCall("exit_plan_mode", object{"plan": "# " + heading})
}

// Subagent delegates a task and waits for it. The subagent takes the replies that follow.
func Subagent(prompt string) Reply {
	return ToolCall("subagent", object{"description": "A delegated task", "prompt": prompt, "run_in_background": false})
}
