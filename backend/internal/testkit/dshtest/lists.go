package dshtest

// Session is a row of DSH's own list, which includes archived, blank and subagent conversations.
type Session struct {
	ID       string `json:"sessionId"`
	Title    string `json:"-"`
	Cwd      string `json:"cwd"`
	Running  bool   `json:"running"`
	Blank    bool   `json:"blank"`
	Origin   string `json:"origin"`
	ParentID string `json:"parentSessionId"`
}

// Workspace is a folder with its conversations, in the order that DSH shows them.
type Workspace struct {
	ID         string   `json:"workspaceId"`
	Path       string   `json:"path"`
	Title      string   `json:"title"`
	SessionIDs []string `json:"sessionIds"`
}

// Workspaces is DSH's registry as its API shows it.
type Workspaces struct {
	Items    []Workspace `json:"items"`
	Archived []string    `json:"archivedSessionIds"`
}

// Sessions gives DSH's list of conversations.
func (d *DSH) Sessions() []Session {
	d.t.Helper()
	var list struct {
		Items []struct {
			Session
			Projections struct{ Values struct{ Title string } }
		}
	}
	d.Call("session.list", nil, &list)
	sessions := make([]Session, len(list.Items))
	for i, item := range list.Items {
		sessions[i] = item.Session
		sessions[i].Title = item.Projections.Values.Title
	}
	return sessions
}

// Workspaces gives DSH's workspaces and archived ids.
func (d *DSH) Workspaces() Workspaces {
	d.t.Helper()
	var list Workspaces
	d.Call("workspace.list", nil, &list)
	return list
}

// CreateWorkspace adds a folder that exists, and gives the workspace's id.
func (d *DSH) CreateWorkspace(path string) string {
	d.t.Helper()
	var created struct{ Workspace Workspace }
	d.Call("workspace.create", map[string]string{"path": path}, &created)
	return created.Workspace.ID
}
