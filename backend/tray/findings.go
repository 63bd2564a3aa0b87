package tray

import (
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/jsonx"
)

// SetDamage replaces the damaged findings, and keeps the others.
func (s *State) SetDamage(damage []catalog.Finding) {
	s.Findings = withoutNotes(slices.Concat(damage, slices.DeleteFunc(slices.Clone(s.Findings), isDamage)))
}

func isDamage(finding catalog.Finding) bool { return finding.Kind == catalog.Damaged }

func withoutNotes(findings []catalog.Finding) []catalog.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(finding catalog.Finding) bool { return finding.Note })
}

func (s State) stopsDSH() bool {
	return slices.ContainsFunc(s.Findings, func(finding catalog.Finding) bool { return finding.StopsDSH })
}

func (s State) findingLines(tr translator) []Line {
	if len(s.Findings) == 0 && s.Checked {
		return []Line{{tr.text("tray-clean"), PanelFindings}}
	} else if len(s.Findings) == 0 {
		return []Line{{tr.text("tray-not-checked"), PanelFindings}}
	}
	counts := map[string]int{}
	for _, finding := range s.Findings {
		counts[finding.Kind]++
	}
	var lines []Line
	if s.stopsDSH() {
		lines = append(lines, Line{tr.text("tray-cannot-start"), PanelDoctor})
	} else if counts[catalog.Damaged] > 0 {
		lines = append(lines, Line{tr.count("tray-damaged", counts[catalog.Damaged]), PanelDoctor})
	}
	for _, kind := range []string{"ungrouped", "ghost-cache", "leftover", "missing-folder"} {
		if counts[kind] > 0 {
			lines = append(lines, Line{tr.count("tray-"+kind, counts[kind]), PanelFindings})
		}
	}
	return lines
}

func (s State) findingSummary(tr translator) string {
	return strings.Join(jsonx.List(s.findingLines(tr), func(line Line) string { return line.Label }), "\n")
}

func (s State) findingsNotification(tr translator) *Notification {
	title, target := "notify-findings", PanelFindings
	if s.stopsDSH() {
		title, target = "notify-stops-dsh", PanelDoctor
	} else if slices.ContainsFunc(s.Findings, isDamage) {
		title, target = "notify-damage", PanelDoctor
	}
	return &Notification{Title: tr.text(title), Body: s.findingSummary(tr), Target: target}
}
