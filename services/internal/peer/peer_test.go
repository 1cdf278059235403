package peer

import (
	"io"
	"net"
	"net/netip"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// caller is the account that connects. Only root can be another than itself.
func caller() Account {
	if Self() == Root {
		return 4242
	}
	return Self()
}

// dial makes its socket by hand, since Go would turn a mapped address into an IPv4 one.
func dial(t *testing.T, host string, port int) *net.TCPConn {
	t.Helper()
	address := netip.MustParseAddr(host)
	family, target := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Addr: address.As16(), Port: port})
	anyPort := unix.Sockaddr(&unix.SockaddrInet6{})
	if address.Is4() {
		family, target = unix.AF_INET, &unix.SockaddrInet4{Addr: address.As4(), Port: port}
		anyPort = &unix.SockaddrInet4{}
	}
	// A socket belongs to the file-system user of the thread that makes it.
	runtime.LockOSThread()
	require.NoError(t, unix.Setfsuid(int(caller())))
	descriptor, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, unix.Setfsuid(int(Self())))
	runtime.UnlockOSThread()
	require.NoError(t, err)
	file := os.NewFile(uintptr(descriptor), host)
	defer file.Close()
	// Connect alone may share its port with other connections, and then no test could listen on it.
	require.NoError(t, unix.Bind(descriptor, anyPort))
	require.NoError(t, unix.Connect(descriptor, target))
	connection, err := net.FileConn(file)
	require.NoError(t, err)
	t.Cleanup(func() { connection.Close() })
	return connection.(*net.TCPConn)
}

func listen(t *testing.T, address string) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

type pair struct {
	client *net.TCPConn
	server net.Conn
	find   finder
}

// forEachPair tries each finder on each kind of address. The server's end has been accepted.
func forEachPair(t *testing.T, check func(*testing.T, pair)) {
	t.Helper()
	for name, find := range map[string]finder{"sock_diag": askSockDiag, "proc": searchProc} {
		for host, bound := range map[string]string{"127.0.0.1": "127.0.0.1:0", "127.0.0.2": "127.0.0.2:0", "::ffff:127.0.0.1": "127.0.0.1:0", "::1": "[::1]:0"} {
			t.Run(name+" "+host, func(t *testing.T) {
				listener := listen(t, bound)
				client := dial(t, host, listener.Addr().(*net.TCPAddr).Port)
				_, err := accountOf(client, find)
				require.ErrorIs(t, err, ErrNotHeld, "before it is accepted")
				server, err := listener.Accept()
				require.NoError(t, err)
				defer server.Close()
				check(t, pair{client, server, find})
			})
		}
	}
}

func (p pair) assertAccount(t *testing.T, want Account, end net.Conn) {
	t.Helper()
	found, err := accountOf(end, p.find)
	require.NoError(t, err)
	assert.Equal(t, want, found)
}

func TestEachEndLearnsTheOthersAccount(t *testing.T) {
	forEachPair(t, func(t *testing.T, p pair) {
		p.assertAccount(t, caller(), p.server)
		p.assertAccount(t, Self(), p.client)
	})
}

func TestAClientThatHasFinishedSendingIsStillKnown(t *testing.T) {
	forEachPair(t, func(t *testing.T, p pair) {
		require.NoError(t, p.client.CloseWrite())
		_, err := io.ReadAll(p.server)
		require.NoError(t, err)
		p.assertAccount(t, caller(), p.server)
	})
}

func TestAClosedSocketIsNobodys(t *testing.T) {
	forEachPair(t, func(t *testing.T, p pair) {
		require.NoError(t, p.client.Close())
		_, err := accountOf(p.server, p.find)
		assert.ErrorIs(t, err, ErrNotHeld)
	})
}

func TestWhoeverTakesOverThePortOfAResetSocketIsNotItsOwner(t *testing.T) {
	forEachPair(t, func(t *testing.T, p pair) {
		require.NoError(t, p.client.SetLinger(0))
		require.NoError(t, p.client.Close())
		_, err := io.ReadAll(p.server)
		require.ErrorIs(t, err, unix.ECONNRESET)

		heir := listen(t, p.server.RemoteAddr().String())
		_, err = accountOf(p.server, p.find)
		require.ErrorIs(t, err, ErrNotHeld, "a listener")
		require.NoError(t, heir.Close())

		dialer := net.Dialer{LocalAddr: p.server.RemoteAddr()}
		again, err := dialer.DialContext(t.Context(), "tcp", p.server.LocalAddr().String())
		require.NoError(t, err)
		defer again.Close()
		_, err = accountOf(p.server, p.find)
		assert.ErrorIs(t, err, ErrNotHeld, "a connection with the same addresses")
	})
}
