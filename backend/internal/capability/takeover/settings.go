package takeover

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Change is one of Keeper's settings that an import changes. Its values are written as on the command line.
type Change struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
}

// A mapping leads from a key in a plugin's file to one of Keeper's settings.
type mapping struct {
	theirs, ours string
	// leftOff is the note on a switch that an import never turns on: a schedule starts only after its preview.
	leftOff string
	// rule says that it decides what a schedule takes, so that it is not imported while one is on.
	rule bool
	// convert gives the value in our terms. One that does not exist is left out.
	convert func(plugins.Config, gjson.Result) gjson.Result
}

type source struct {
	path     string
	mappings []mapping
}

func settingsOffers(current *change.State) []*Offer {
	forge := current.MarkFiles.Forge
	return []*Offer{
		settingsOffer(current, plugins.Forge,
			source{forge.Path(plugins.ForgeSnapshotPolicy), []mapping{
				{theirs: "autoSelect", ours: "snapshotPreTick"}, {theirs: "hours", ours: "snapshotPreTickHours"},
			}},
			source{forge.Path(plugins.ForgeDeletePolicy), []mapping{
				{theirs: "autoSelect", ours: "deletePreTick"}, {theirs: "hours", ours: "deletePreTickHours"},
			}},
			source{forge.Path(plugins.ForgePurgePolicy), []mapping{
				{theirs: "enabled", ours: "archiveRecyclesSnapshots"}, {theirs: "enabled", ours: "dshArchiveRecyclesSnapshots"},
				{theirs: "background.enabled", ours: "autoCleanSnapshots", leftOff: "plugin-snapshots-stay-off"},
				{theirs: "background.hours", ours: "autoCleanSnapshotsIdleDays", convert: forgeCleanupDays, rule: true},
			}},
		),
		settingsOffer(current, plugins.AutoArchive, source{plugins.AutoArchiveConfigPath(current.Home), []mapping{
			{theirs: "autoArchive.enabled", ours: "autoArchive", leftOff: "plugin-archive-stays-off"},
			{theirs: "autoArchive.idleDays", ours: "autoArchiveIdleDays", rule: true},
			{theirs: "autoArchive.checkIntervalMinutes", ours: "autoArchiveCheckMinutes"},
			{theirs: "cacheCleanup.enabled", ours: "autoDropCache", leftOff: "plugin-cache-stays-off"},
			{theirs: "cacheCleanup.unusedDays", ours: "autoDropCacheIdleDays", rule: true},
			{theirs: "protect.pinnedSessions", ours: "autoArchiveProtectPinned", rule: true},
			{theirs: "protect.sessionIds", ours: "autoArchiveProtectIds"},
			{theirs: "protect.workspaces", ours: "autoArchiveProtectWorkspaces"},
			{theirs: "limits.maxOperationsPerRun", ours: "autoArchiveMaxPerRun", rule: true},
			{theirs: "dryRun", ours: "autoArchivePreviewOnly", rule: true},
		}}),
	}
}

func settingsOffer(current *change.State, plugin string, sources ...source) *Offer {
	offer, seen := newOffer(plugin+"-settings", plugin, "settings"), sha256.New()
	offer.refuse(current.SettingsErr)
	for _, source := range sources {
		config, err := plugins.ReadConfig(source.path)
		offer.addFault(err)
		for _, mapping := range source.mappings {
			value, err := config.Get(mapping.theirs)
			if mapping.convert != nil {
				if value = mapping.convert(config, value); !value.Exists() {
					continue
				}
			}
			if offer.addFault(err); value.Exists() {
				offer.add(current.Settings, config.Path, mapping, value)
			}
			_, _ = fmt.Fprintln(seen, value.Value())
		}
	}
	_, _ = fmt.Fprintln(seen, len(offer.Faults))
	if slices.ContainsFunc(offer.Notes, isHeldBack) {
		// So that they are offered again once the schedule is off.
		_, _ = fmt.Fprintln(seen, errHeldBack)
	}
	offer.digest = hex.EncodeToString(seen.Sum(nil)[:8])
	return offer
}

const errHeldBack wording.Kind = "plugin-rules-held-back"

func isHeldBack(note *wording.Reason) bool { return errors.Is(note, errHeldBack) }

func (o *Offer) addFault(err error) {
	o.Faults = wording.WithNew(o.Faults, wording.Of(err))
}

func (o *Offer) add(settings state.Settings, path string, mapping mapping, value gjson.Result) {
	proposal := settings.Propose(mapping.ours, value)
	if proposal.Valid && value.IsArray() {
		proposal = settings.Propose(mapping.ours, joined(proposal.From, proposal.To))
	}
	switch {
	case !proposal.Valid:
		o.addFault(wording.New("setting-bad-in-file", "path", path, "key", mapping.theirs, "value", value.Raw, "allowed", proposal.Allowed))
	case proposal.From == proposal.To:
	case mapping.rule && settings.HasSchedule():
		if !slices.ContainsFunc(o.Notes, isHeldBack) {
			o.Notes = append(o.Notes, errHeldBack.New())
		}
	case mapping.leftOff == "":
		o.Changes = append(o.Changes, Change{Key: mapping.ours, From: proposal.From, To: proposal.To})
	case value.Bool():
		o.Notes = append(o.Notes, wording.New(mapping.leftOff))
	}
}

// forgeCleanupDays gives the threshold of a background cleanup that is on, rounded up to days. With no hours of its own,
// the forge takes those of its snapshot policy, whose faults are named where that is read.
func forgeCleanupDays(config plugins.Config, hours gjson.Result) gjson.Result {
	if on, _ := config.Get("background.enabled"); on.Type != gjson.True {
		return gjson.Result{}
	}
	if hours.Type == gjson.Null {
		policy, _ := plugins.ReadConfig(filepath.Join(filepath.Dir(config.Path), plugins.ForgeSnapshotPolicy))
		if hours, _ = policy.Get("hours"); hours.Num <= 0 {
			return gjson.Result{}
		}
	}
	if hours.Num <= 0 {
		return hours
	}
	return gjson.Parse(fmt.Sprint(math.Ceil(hours.Num / 24)))
}

// joined adds to a list, so that an import takes no protection away.
func joined(ours, theirs string) gjson.Result {
	entries := append(gjson.Parse(ours).Array(), gjson.Parse(theirs).Array()...)
	text, _ := json.Marshal(jsonx.List(entries, func(entry gjson.Result) string { return entry.Str }))
	return gjson.ParseBytes(text)
}
