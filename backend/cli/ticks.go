package cli

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const fileFlag = "file"

// addFile gives a changing command --file, which does not go with these other flags.
func addFile(command *cobra.Command, excludes ...string) {
	command.Flags().StringArray(fileFlag, nil, "take exactly this project file, ticked by default or not; may be repeated")
	for _, other := range excludes {
		command.MarkFlagsMutuallyExclusive(fileFlag, other)
	}
}

// tickOnly does what a user does in the window: it previews, and ticks these files and no other. It gives the preview's keys.
func (in *invocation) tickOnly(ctx context.Context, request change.Request, typed []string) (keys []string, err error) {
	ticks := change.TicksOf(request)
	ticks.WithFiles = true
	plan, err := in.service.Preview(ctx, request)
	if err != nil {
		return nil, err
	}
	var listed []change.File
	var ids []string
	keys = []string{}
	for _, item := range plan.Items {
		if item.Key != "" {
			listed, ids, keys = append(listed, item.Files...), append(ids, item.ID), append(keys, item.Key)
		}
	}
	// Why the conversations are refused says more than that their files are not listed.
	if len(keys) == 0 {
		return keys, nil
	}
	rows, err := in.service.Conversations.List(ctx, conversations.Filter{All: true, IDs: ids})
	if err != nil {
		return nil, err
	}
	for _, name := range typed {
		path, err := findFile(name, listed, rows)
		if err != nil {
			return nil, err
		}
		ticks.Tick = append(ticks.Tick, path)
	}
	for _, file := range listed {
		if !slices.Contains(ticks.Tick, file.Path) {
			ticks.Untick = append(ticks.Untick, file.Path)
		}
	}
	return keys, nil
}

// findFile takes a path from the current folder or, failing that, from a conversation's workspace.
func findFile(typed string, listed []change.File, conversations []conversations.Conversation) (string, error) {
	found := filesAt(listed, absolute(typed))
	if len(found) == 0 && !filepath.IsAbs(typed) {
		for _, c := range conversations {
			if c.Cwd != nil {
				found = append(found, filesAt(listed, filepath.Join(*c.Cwd, typed))...)
			}
		}
	}
	switch {
	case len(found) == 0:
		return "", wording.New("file-not-listed", "path", typed)
	case slices.ContainsFunc(found, func(other change.File) bool { return other.Path != found[0].Path }):
		return "", wording.New("file-ambiguous", "path", typed)
	case !slices.ContainsFunc(found, func(file change.File) bool { return file.Offered }):
		return "", wording.New("file-not-offered", "path", typed).Because(found[0].Why)
	}
	return found[0].Path, nil
}

func filesAt(listed []change.File, path string) (found []change.File) {
	// A rewind also lists files that are gone, links, and two names that differ only in their letter case.
	unfollowed := filepath.Join(fsx.Resolve(filepath.Dir(path)), filepath.Base(path))
	// Rel ignores case where the system does.
	leadsTo := func(from, to string) bool { relative, _ := filepath.Rel(from, to); return relative == "." }
	resolved := fsx.Resolve(path)
	for _, matches := range []func(string) bool{
		func(listed string) bool { return listed == unfollowed },
		func(listed string) bool { return leadsTo(unfollowed, listed) },
		func(listed string) bool { return leadsTo(resolved, listed) },
	} {
		if found = slices.DeleteFunc(slices.Clone(listed), func(file change.File) bool { return !matches(file.Path) }); len(found) > 0 {
			break
		}
	}
	return found
}
