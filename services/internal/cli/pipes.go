package cli

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// outliveReaders is for a command whose work is more than its output. If a reader such as `head` goes away,
// the command goes on, and ends with the status that it would have had.
func outliveReaders(command *cobra.Command) {
	// To ignore the signal instead would be to have every child ignore it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if stdout := command.OutOrStdout(); !isTerminal(stdout) {
		command.SetOut(unheededWriter{stdout})
	}
	if stderr := command.ErrOrStderr(); !isTerminal(stderr) {
		command.SetErr(unheededWriter{stderr})
	}
}

// unheededWriter drops what nobody is left to read.
type unheededWriter struct{ io.Writer }

func (w unheededWriter) Write(data []byte) (int, error) {
	count, err := w.Writer.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		return len(data), nil
	}
	return count, err
}
