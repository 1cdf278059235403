package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"connectrpc.com/connect"

	"larmor/services/internal/peer"
)

type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// ownListenersOnly sends nothing to a listener of another account, since anyone can take a free port
// of this machine. Root, which can read the user's files anyway, may be forwarding the port.
func ownListenersOnly(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		const remedy = "To use another account's service, name it with --server or $LARMOR_SERVER, and give a token from its owner"
		switch account, unknown := awaitAccount(ctx, connection); {
		case errors.Is(unknown, peer.ErrNotHeld):
			err = fmt.Errorf("nothing on this machine accepted the connection to %s", address)
		case unknown != nil:
			err = connect.NewError(connect.CodePermissionDenied, fmt.Errorf("cannot tell who listens on %s, so nothing was sent: %w. %s", address, unknown, remedy))
		case account != peer.Self() && account != peer.Root:
			err = connect.NewError(connect.CodePermissionDenied, fmt.Errorf("%s belongs to another account, %s, so nothing was sent to it. %s", address, account, remedy))
		default:
			return connection, nil
		}
		connection.Close()
		return nil, err
	}
}

// awaitAccount waits for the listener to accept, since until then the connection's other end is nobody's.
func awaitAccount(ctx context.Context, connection net.Conn) (peer.Account, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second/4) {
		account, err := peer.AccountOf(connection)
		if !errors.Is(err, peer.ErrNotHeld) || !peer.IsConnected(connection) {
			return account, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return account, err
		}
	}
}
