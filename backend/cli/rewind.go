package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

type rewindFlags struct {
	rewind.Options
	noFiles, resends bool
	text             string
	attach           []string
}

func (in *invocation) rewind() *cobra.Command {
	var given rewindFlags
	command := in.changingWith("rewind ID (--turn N | --message M)", "Take a conversation and its files back to just before a turn or message",
		given.check, func(ctx context.Context, typed []string) (change.Request, error) {
			ids, err := in.service.Conversations.Resolve(ctx, conversations.PoolConversations, typed)
			if err == nil && given.resends {
				given.Resend, err = given.message()
			}
			return &rewind.Request{Selection: change.Selection{IDs: ids}, Ticks: change.Ticks{WithFiles: !given.noFiles}, Rewind: &given.Options}, err
		})
	flags := command.Flags()
	flags.IntVar(&given.Turn, "turn", 0, "go back to just before this turn, as 'show' numbers them")
	flags.StringVar(&given.Message, "message", "", "go back to just before the human message with this id")
	flags.BoolVar(&given.noFiles, "no-files", false, "leave the files as they are")
	flags.BoolVar(&given.FilesOnly, "files-only", false, "leave the conversation as it is")
	flags.BoolVar(&given.Force, "force", false, "also restore files in conflict, approximate ones and those outside the workspace")
	flags.BoolVar(&given.Only, "only", false, "withdraw that one turn; later turns stay, and so do all files without --with-files")
	flags.BoolVar(&given.TurnFiles, "with-files", false, "with --only: take that turn's changes out of the files too")
	flags.StringVar(&given.text, "resend", "", "then send this text; needs a running, connected DSH")
	flags.StringArrayVar(&given.attach, "attach", nil, "send this file with it; up to 10, of 8 MB each")
	addFile(command, "no-files", "force")
	command.MarkFlagsMutuallyExclusive("no-files", "with-files")
	command.MarkFlagsOneRequired("turn", "message")
	command.MarkFlagsMutuallyExclusive("turn", "message")
	command.MarkFlagsMutuallyExclusive("no-files", "files-only")
	command.MarkFlagsMutuallyExclusive("only", "files-only", "resend")
	return command
}

func (f *rewindFlags) check(command *cobra.Command, args []string) error {
	changed := command.Flags().Changed
	f.resends, f.TurnFiles = changed("resend"), f.Only && (f.TurnFiles || changed(fileFlag))
	switch {
	case changed("turn") && f.Turn < 1:
		return errors.New("--turn counts from 1")
	case changed("message") && f.Message == "":
		return errors.New("--message is empty")
	case len(f.attach) > 0 && !f.resends:
		return errors.New("--attach needs --resend")
	}
	return cobra.ExactArgs(1)(command, args)
}

func (f *rewindFlags) message() (*rewind.Resend, error) {
	resend := &rewind.Resend{Text: f.text}
	for _, path := range f.attach {
		data, err := readAttachment(path)
		if err != nil {
			return nil, err
		}
		resend.Attachments = append(resend.Attachments, bridge.Attachment{Name: filepath.Base(path), Data: data})
	}
	return resend, nil
}

// readAttachment reads just enough of a file that is too large for the plan to refuse it.
func readAttachment(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, wording.New("rewind-attach-not-file", "path", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, bridge.MaxAttachmentBytes+1))
}
