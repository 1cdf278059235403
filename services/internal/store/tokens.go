package store

import (
	"context"
	"fmt"
	"time"

	v1 "larmor/services/gen/larmor/v1"
)

// Token is what is kept of a token. Its secret is not.
type Token struct {
	ID       string
	Username string
	Role     v1.Role
	Created  time.Time
}

const tokenColumns = `id, username, role, create_time`

func scanToken(row scanner) (Token, error) {
	var token Token
	var created int64
	err := row.Scan(&token.ID, &token.Username, &token.Role, &created)
	token.Created = time.UnixMicro(created)
	return token, err
}

// InsertToken adds a token whose secret has this hash.
func (s *Store) InsertToken(ctx context.Context, token Token, hash []byte) error {
	return s.commit(ctx, change{
		subject:   "token " + token.ID,
		statement: `INSERT INTO tokens (` + tokenColumns + `, hash) VALUES (?, ?, ?, ?, ?)`,
		args:      []any{token.ID, token.Username, int32(token.Role), token.Created.UnixMicro(), hash},
	})
}

// FindToken returns the token whose secret has this hash, or ErrNotFound.
func (s *Store) FindToken(ctx context.Context, hash []byte) (Token, error) {
	token, err := scanToken(s.readers.QueryRowContext(ctx, `SELECT `+tokenColumns+` FROM tokens WHERE hash = ?`, hash))
	return token, notFoundIfNoRows(err)
}

// Tokens returns them all, the oldest first.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) {
	return selectAll(ctx, s, scanToken, `SELECT `+tokenColumns+` FROM tokens ORDER BY create_time`)
}

// DeleteToken revokes a token.
func (s *Store) DeleteToken(ctx context.Context, id string) error {
	return s.commit(ctx, change{subject: fmt.Sprintf("token %q", id), statement: `DELETE FROM tokens WHERE id = ?`, args: []any{id}})
}
