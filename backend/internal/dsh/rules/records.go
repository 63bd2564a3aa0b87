package rules

// records follows the events that the model never sees: titles, commands and subagents.
type records struct {
	commands map[string]bool
	children map[string]bool
	// firstInput is the seq of the first message from DSH's input box, plus one.
	firstInput int
}

// citedInputs gives those of a title's seqs that name distinct messages of the user, and whether all do.
func (j *Judge) citedInputs() (seqs []int, isSound bool) {
	cited, seen := j.data.get("messageSeqs"), map[int]bool{}
	for seq := range cited.members {
		if found, _ := j.traitOf(seq); found == userInput && !seen[seq.count()] {
			seen[seq.count()], seqs = true, append(seqs, seq.count())
		}
	}
	return seqs, cited.isArray() && len(seqs) == cited.length()
}

func (j *Judge) checkTitle() {
	cited, source := j.data.get("messageSeqs"), j.data.get("source")
	switch seqs, isSound := j.citedInputs(); {
	case source.get("kind").is("user"):
		if !cited.isArray() || cited.length() > 0 {
			j.strictBreach(Title, cited, set(cited, []int{}))
		}
	case !source.isObject() || len(seqs) == 0 && j.firstInput == 0:
		// Only a title of the user's own may cite nothing, and so the conversation keeps its name.
		j.strictBreach(Title, cited, set(source, object{"kind": "user"}).losing())
	case len(seqs) == 0:
		j.strictBreach(Title, cited, set(cited, []int{j.firstInput - 1}))
	case !isSound:
		j.strictBreach(Title, cited, set(cited, seqs))
	}
}

func (j *Judge) checkTitleRequest() {
	const producer = "dsh-session-title-llm"
	messages := j.data.get("messages")
	message := messages.first()
	seqs, isSound := j.citedInputs()
	if content := message.get("content"); !isSound || len(seqs) == 0 || messages.length() != 1 || !message.get("role").is("user") ||
		!j.isFrom(message.get("source"), producer, producer) || content.length() != 1 || !content.first().get("type").is("text") {
		j.strictBreach(Title, j.event, discard)
		return
	}
	j.checkCarried(message)
}

func (j *Judge) checkCommandRun() {
	if id := j.data.get("commandId"); !id.isName() || j.commands[id.text()] {
		j.strictBreach(Command, id, set(id, j.newID(id)))
	}
}

func (j *Judge) runCommand() {
	put(&j.commands, j.data.get("commandId").text(), true)
	j.mark(commandEvent)
}

func (j *Judge) checkCommandDone() {
	if id := j.data.get("commandId"); !j.commands[id.text()] {
		j.strictBreach(Command, id, discard)
	}
	cited := j.data.get("sourceEventSeq")
	found, isEarlier := j.traitOf(cited)
	if cited.exists() && (!isEarlier || found == commandEvent || found == chunkEvent || !j.data.get("kind").is("success")) {
		j.strictBreach(Command, cited, remove(cited))
	}
}

func (j *Judge) endCommand() { j.mark(commandEvent) }

// checkCatalog knows versions 0 and 1. Later ones can rename a child or remove it, and so name it again.
func (j *Judge) checkCatalog() {
	version, id, mode, label := j.data.get("version").count(), j.data.get("childId"), j.data.get("mode"), j.data.get("label")
	hasMode := mode.is("one-shot") || mode.is("continuable") && label.exists() || mode.is("unknown") && version == 1
	isSound := version >= 0 && id.isString() && j.data.get("childCreatedAt").count() >= 0 && hasMode && (label.isString() || !label.exists())
	if version <= 1 && (!isSound || j.children[id.text()]) {
		j.ifOwn(Catalog, id, discard)
	}
}

func (j *Judge) addChild() { put(&j.children, j.data.get("childId").text(), true) }

func (j *Judge) checkDescriptor() {
	const migratable = 3
	if version := j.data.get("version"); j.format < systemFormat && version.count() != migratable {
		j.strictBreach(Descriptor, version, set(version, migratable))
	}
}
