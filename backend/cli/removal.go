package cli

import (
	"cmp"
	"strconv"

	"github.com/rivo/uniseg"

	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// uninstallerColumns is LINE_LENGTH in the uninstaller's report.nsh.
const uninstallerColumns = 80

// removalReport says what an uninstall took and what stays. Windows's uninstaller shows it, in its own language.
type removalReport struct {
	*invocation
	// language is empty for the table that every change prints.
	language string
	// willRestore is for a preview of a restore, in which the entries that it takes are still counted.
	willRestore bool
}

func (r removalReport) words(why *wording.Reason) string {
	return why.In(cmp.Or(r.language, wording.English))
}

// sayWrapped fits a sentence to the uninstaller's list, which cuts off a long line.
func (r removalReport) sayWrapped(sentence *wording.Reason) {
	var line, piece string
	for rest, state := r.words(sentence), -1; rest != ""; line += piece {
		piece, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		if r.language != "" && line != "" && uniseg.StringWidth(line+piece) > uninstallerColumns {
			r.say("%s", line)
			line = ""
		}
	}
	r.say("%s", line)
}

func (r removalReport) print(removal uninstall.Removal) (err error) {
	for _, home := range removal.Homes {
		for _, problem := range home.Problems {
			r.tell("%s", r.words(wording.New("removal-warning").Because(problem)))
		}
	}
	switch plan := (change.Plan{Items: removal.Items}); {
	case r.json:
		return cmp.Or(r.printJSON(removal), r.judge(plan))
	case r.language == "":
		err = r.report(plan)
	default:
		for _, item := range plan.Items {
			r.sayWrapped(r.outcome(item))
		}
		err = r.judge(plan)
	}
	for _, home := range removal.Homes {
		r.say("")
		for _, sentence := range r.whatStays(home) {
			r.sayWrapped(sentence)
		}
	}
	return err
}

func (r removalReport) outcome(item change.Result) *wording.Reason {
	name := item.ID
	if item.Action == change.Remove {
		name = r.words(wording.New("removal-of-" + item.ID))
	} else if item.Title != nil {
		name = title(item.Title)
	}
	result := item.Status
	if result != change.Planned && result != change.Done {
		result = "undone"
	}
	return wording.New("removal-"+item.Action+"-"+result, "name", name).Because(item.Why)
}

func (r removalReport) whatStays(home uninstall.LeftInAHome) []*wording.Reason {
	sentences := []*wording.Reason{wording.New("removal-data-stays", "path", home.Home), wording.New("removal-recycled")}
	if home.BinEntries > 0 {
		sentences = append(sentences, wording.New("removal-in-bin", "path", home.Bin, "count", strconv.Itoa(home.BinEntries)))
	}
	if home.Restorable > 0 && !r.willRestore {
		sentences = append(sentences, wording.New("removal-restorable"))
	}
	if copies := home.BinEntries - home.Restorable; copies > 0 {
		sentences = append(sentences, wording.New("removal-copies", "count", strconv.Itoa(copies)))
	}
	if home.Queued > 0 {
		sentences = append(sentences, wording.New("removal-queued", "count", strconv.Itoa(home.Queued)))
	}
	return sentences
}
