package auth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"larmor/services/internal/peer"
)

type accountKey struct{}

// WithConnection is an http.Server's ConnContext. It lets a Gate ask, once, whose connection it is.
func WithConnection(ctx context.Context, connection net.Conn) context.Context {
	return context.WithValue(ctx, accountKey{}, sync.OnceValue(func() error {
		switch account, err := peer.AccountOf(connection); {
		case err != nil:
			return fmt.Errorf("cannot tell which is calling: %w", err)
		// That includes root, as which a proxy may be calling for anyone.
		case account != peer.Self():
			return fmt.Errorf("this connection is from %s", account)
		default:
			return nil
		}
	}))
}

// checkOwnAccount returns why a request is not known to come from the account that runs the service.
func checkOwnAccount(ctx context.Context) error {
	if check, ok := ctx.Value(accountKey{}).(func() error); ok {
		return check()
	}
	return errors.New("cannot tell which is calling")
}
