package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/auth"
	"larmor/services/internal/store"
)

func newTokenCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke users' tokens",
		Long:  "Create, list and revoke users' tokens. These commands work on the data folder, whether or not the service is running.",
		Args:  operands(),
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newTokenCreateCommand(), newTokenListCommand(), newTokenRevokeCommand())
	return command
}

// onStore makes a command run with the database open. Only with mayCreate can that be a new one.
func onStore(command *cobra.Command, mayCreate bool, run func(tokens *store.Store, args []string) error) *cobra.Command {
	dataFolder := addDataFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		folder, err := dataFolder()
		if err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(folder, store.FileName)); errors.Is(err, fs.ErrNotExist) {
			if err := beginDataFolder(command, folder, mayCreate); err != nil {
				return err
			}
		} else if err != nil {
			return withStatus(statusBadInput, err)
		}
		tokens, err := store.Open(command.Context(), folder)
		if err != nil {
			return err
		}
		return errors.Join(run(tokens, args), tokens.Close())
	}
	return command
}

// beginDataFolder allows a new database only where no typo can have led: in an empty folder, or in
// the default one if that does not exist yet.
func beginDataFolder(command *cobra.Command, folder string, mayCreate bool) error {
	entries, err := os.ReadDir(folder)
	isDefault := command.Flag("data").Value.String() == "" && os.Getenv("LARMOR_DATA") == ""
	isEmpty, isAbsent := err == nil && len(entries) == 0, errors.Is(err, fs.ErrNotExist)
	problem := fmt.Sprintf("%s is not a data folder, since it has no %s: give --data the service's own", folder, store.FileName)
	switch {
	case !mayCreate:
		return badInput("%s", problem)
	case isEmpty, isAbsent && isDefault:
		fmt.Fprintf(command.ErrOrStderr(), "This begins a new data folder, %s. The token is only for a service that uses it.\n", plain(folder))
		return nil
	default:
		return badInput("%s. For a new service, start it first, or name an empty folder", problem)
	}
}

type tokenJSON struct {
	ID         string    `json:"id"`
	Username   string    `json:"username"`
	Role       string    `json:"role"`
	CreateTime time.Time `json:"createTime"`
	Secret     string    `json:"token,omitempty"`
}

func describeToken(token store.Token, secret string) tokenJSON {
	role := strings.ToLower(strings.TrimPrefix(token.Role.String(), "ROLE_"))
	return tokenJSON{token.ID, token.Username, role, token.Created.UTC().Truncate(time.Second), secret}
}

func newTokenCreateCommand() *cobra.Command {
	command := &cobra.Command{Use: "create USER", Short: "Print a new token, which cannot be shown again", Args: operands("USER")}
	roleName := command.Flags().String("role", "user", "viewer (reads), user (also runs their own jobs) or administrator (changes any job)")
	completeWith(command, "role", "viewer", "user", "administrator")
	asJSON := addJSONFlag(command)
	var role v1.Role
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		if role = v1.Role(v1.Role_value["ROLE_"+strings.ToUpper(*roleName)]); role == v1.Role_ROLE_UNSPECIFIED {
			return errors.New("--role must be viewer, user or administrator")
		}
		return auth.CheckUsername(args[0])
	}
	return onStore(command, true, func(tokens *store.Store, args []string) error {
		token, secret, err := auth.Issue(command.Context(), tokens, args[0], role)
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(command.OutOrStdout()).Encode(describeToken(token, secret))
		}
		_, err = fmt.Fprintln(command.OutOrStdout(), secret)
		return err
	})
}

func newTokenListCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the tokens", Args: operands()}
	asJSON := addJSONFlag(command)
	return onStore(command, false, func(tokens *store.Store, _ []string) error {
		all, err := tokens.Tokens(command.Context())
		if err != nil {
			return err
		}
		rows := make([]tokenJSON, len(all))
		for i, token := range all {
			rows[i] = describeToken(token, "")
		}
		if *asJSON {
			return json.NewEncoder(command.OutOrStdout()).Encode(map[string]any{"tokens": rows})
		}
		table := newTable(command.OutOrStdout())
		fmt.Fprintln(table, "ID\tUSER\tROLE\tCREATED")
		for _, row := range rows {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row.ID, row.Username, row.Role, row.CreateTime.Local().Format(time.DateTime))
		}
		return table.Flush()
	})
}

func newTokenRevokeCommand() *cobra.Command {
	command := &cobra.Command{Use: "revoke ID", Short: "Revoke the token that has this id", Args: operands("ID")}
	return onStore(command, false, func(tokens *store.Store, args []string) error {
		err := tokens.DeleteToken(command.Context(), args[0])
		if errors.Is(err, store.ErrNotFound) {
			return withStatus(statusNotFound, err)
		}
		return err
	})
}
