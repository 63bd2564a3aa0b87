package rules

import (
	"cmp"
	"slices"
	"strings"
)

// requests follows what was asked of the model, and the retries.
type requests struct {
	provider, model string
	// prompt is a sum of the system prompt, which lies in request headers before format 3.
	prompt uint64
	// tools has, for each request header's seq, the tools that it defines once and in full.
	tools   map[int][]string
	retries map[retryID]retryState
	// chains has the last retry of each turn, step, provider and policy.
	chains map[[4]string]retryID
}

type retryID struct {
	id      string
	attempt int
}

type retryState struct {
	turn, step int
	started    bool
}

func (j *Judge) checkRequest() {
	header := j.data.get("header")
	config := header.get("config")
	if !config.isObject() {
		j.breach(Field, config, discard)
		return
	}
	for _, member := range [...][2]string{{"provider", j.provider}, {"model", j.model}} {
		if at := config.get(member[0]); !at.isName() && member[1] == "" {
			j.breach(Field, at, discard)
		} else if !at.isName() {
			j.breach(Field, at, set(at, member[1]))
		}
	}
	requestSettings(j, header)
	if reason := j.data.get("reason"); !slices.ContainsFunc([]string{"initial", "resume", "change", "series"}, reason.is) {
		j.report(Field, reason, set(reason, "change"), !reason.is("fallback"))
	}
	if j.format >= systemFormat {
		j.forMigration(laterRequest, j.data)
	}
	if j.requireTurn(delay); j.format < systemFormat && j.turn != 0 && j.step == 0 && promptIn(header) != j.prompt {
		j.strictBreach(Early, j.event, delay)
	}
}

var requestSettings = allOf(
	loose(fields{
		"config":           loose(fields{"reasoningEffort?": name}),
		"adapterDefaults?": exact(fields{"reasoningEffort?": flag, "maxTokens?": flag}),
	}),
	func(j *Judge, header value) {
		for marked := range header.get("adapterDefaults").members {
			if marked.isTrue() && !header.get("config").get(string(marked.key())).exists() && !j.isOverBreachLimit() {
				j.breach(Field, marked, remove(marked))
			}
		}
	},
)

var (
	absent       = where(func(v value) bool { return !v.exists() })
	notEmpty     = where(func(v value) bool { return v.length() > 0 || !v.isArray() && !v.isObject() })
	laterRequest = loose(fields{"startsSeries?": flag, "header": loose(fields{
		"system?": absent, "adapterDefaults?": notEmpty,
		"tools?": allOf(notEmpty, func(j *Judge, tools value) {
			for tool := range tools.members {
				if deferred := tool.get("deferLoading"); deferred.exists() && (j.format < currentFormat || !deferred.isTrue()) && !j.isOverBreachLimit() {
					j.breach(Field, deferred, remove(deferred))
				}
			}
		}),
	})})
)

func promptIn(header value) uint64 {
	if system := header.get("system"); system.isName() {
		return system.hash(value{})
	}
	return 0
}

func (j *Judge) addRequest() {
	header := j.data.get("header")
	j.provider = cmp.Or(header.get("config").get("provider").text(), j.provider)
	j.model, j.prompt = cmp.Or(header.get("config").get("model").text(), j.model), promptIn(header)
	if j.format < currentFormat {
		return
	}
	var complete []string
	defined := map[string]int{}
	for tool := range header.get("tools").members {
		name := tool.get("name").text()
		if defined[name]++; tool.get("description").isString() && tool.get("parameters").isObject() {
			complete = append(complete, name)
		}
	}
	put(&j.tools, j.NextSeq()-1, slices.DeleteFunc(complete, func(name string) bool { return defined[name] > 1 }))
}

func (j *Judge) checkRequestContext() { j.requireTurn(delay) }

func (j *Judge) checkDeveloperMessage() {
	j.requireStep()
	var added []string
	for block := range j.message().get("content").members {
		switch kind, name := block.get("type"), block.get("toolName"); {
		case !isToolChange(kind) || j.isOverBreachLimit():
		case !name.isName():
			j.breach(ToolChange, name, remove(block))
		case kind.is("tool-addition") && block.get("tool").exists():
			j.breach(ToolChange, block.get("tool"), remove(block.get("tool")))
		case kind.is("tool-addition"):
			added = append(added, name.text())
		}
	}
	defines := func(seq int) bool {
		return !slices.ContainsFunc(added, func(name string) bool { return !slices.Contains(j.tools[seq], name) })
	}
	switch cited := j.data.get("headerSeq"); {
	case len(added) == 0 && cited.exists():
		j.breach(ToolChange, cited, remove(cited))
	case !defines(cited.count()):
		fix, latest := noFix, -1
		for seq := range j.tools {
			if seq > latest && defines(seq) {
				fix, latest = set(cited, seq), seq
			}
		}
		j.breach(ToolChange, cited, fix)
	}
}

func (j *Judge) retryID() retryID {
	return retryID{j.data.get("retryId").text(), j.data.get("retry").count()}
}

func (j *Judge) chain() (key [4]string) {
	for at, name := range [...]string{"turn", "step", "provider", "policyKey"} {
		key[at] = strings.Trim(string(j.data.get(name).raw()), `"`)
	}
	return key
}

// checkRetry allows a retry after its step has ended.
func (j *Judge) checkRetry() {
	own := j.retryID()
	prior, continues := j.chains[j.chain()]
	_, taken := j.retries[retryID{own.id, 1}]
	inPlace := j.turn != 0 && j.data.get("turn").count() == j.turn && j.data.get("step").count() == j.lastStep
	if !inPlace || !j.data.get("provider").is(j.provider) || own.id == "" ||
		own.attempt != prior.attempt+1 || continues && prior.id != own.id || !continues && taken {
		j.strictBreach(Retry, j.event, discard)
	}
}

func (j *Judge) addRetry() {
	put(&j.chains, j.chain(), j.retryID())
	put(&j.retries, j.retryID(), retryState{turn: j.data.get("turn").count(), step: j.data.get("step").count()})
	j.attempt = attempt{}
}

func (j *Judge) checkRetryStart() {
	if planned, found := j.retries[j.retryID()]; !found || planned != (retryState{turn: j.data.get("turn").count(), step: j.data.get("step").count()}) {
		j.strictBreach(Retry, j.event, discard)
	}
}

func (j *Judge) startRetry() {
	put(&j.retries, j.retryID(), retryState{started: true})
	j.attempt = attempt{}
}
