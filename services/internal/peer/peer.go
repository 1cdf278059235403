// Package peer asks the kernel which account holds the other end of a TCP connection within this machine.
package peer

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrNotHeld is the error for a connection whose other end no process of this machine holds: it has
// been closed, or not yet accepted, or is elsewhere.
var ErrNotHeld = errors.New("no process of this machine holds the other end of the connection")

// Account is a user id.
type Account uint32

// Root is the superuser.
const Root Account = 0

// Self returns the account of this process.
func Self() Account { return Account(os.Geteuid()) }

// String gives the account's name too, if it has one.
func (a Account) String() string {
	id := strconv.FormatUint(uint64(a), 10)
	if named, err := user.LookupId(id); err == nil {
		return named.Username + " (uid " + id + ")"
	}
	return "uid " + id
}

// socket is the kernel's record of one end of a connection.
type socket struct {
	local, remote netip.AddrPort
	state         uint8
	owner         Account
	inode         uint64
}

// isHeld is false for a socket that lingers after its process closed it, whose owner may read as root.
// One that has only finished sending is still held.
func (s socket) isHeld() bool {
	const established, finWait1, finWait2 = 1, 4, 5
	return s.inode != 0 && (s.state == established || s.state == finWait1 || s.state == finWait2)
}

// AccountOf returns the account that holds the other end of the connection.
func AccountOf(connection net.Conn) (Account, error) {
	return accountOf(connection, func(local, remote netip.AddrPort) (socket, error) {
		if found, err := askSockDiag(local, remote); err == nil {
			return found, nil
		}
		// A kernel without sock_diag for TCP gives the same error as for a socket that does not exist.
		return searchProc(local, remote)
	})
}

// finder returns the socket that has these addresses, or perhaps a listener on the local one.
type finder func(local, remote netip.AddrPort) (socket, error)

func accountOf(connection net.Conn, find finder) (Account, error) {
	// TLS wraps the connection.
	if wrapper, ok := connection.(interface{ NetConn() net.Conn }); ok {
		connection = wrapper.NetConn()
	}
	tcp, ok := connection.(*net.TCPConn)
	if !ok {
		return 0, fmt.Errorf("a %T is not a TCP connection", connection)
	}
	ours, theirs := addressOf(tcp.LocalAddr()), addressOf(tcp.RemoteAddr())
	found, err := find(theirs, ours)
	switch {
	case err != nil:
		return 0, err
	// Once our end is reset, its addresses are free for another account's connection. So that is checked last.
	case found.local != theirs || found.remote != ours || !found.isHeld() || !IsConnected(tcp):
		return 0, ErrNotHeld
	case isAmbiguous(found.owner):
		return 0, errors.New("the other end of the connection belongs to an account outside this user namespace")
	default:
		return found.owner, nil
	}
}

func addressOf(address net.Addr) netip.AddrPort {
	tcp, _ := address.(*net.TCPAddr)
	return endpoint(tcp.AddrPort().Addr().AsSlice(), tcp.AddrPort().Port())
}

// endpoint gives an IPv4 address one form, though an IPv6 socket holds it as ::ffff:a.b.c.d.
func endpoint(address []byte, port uint16) netip.AddrPort {
	parsed, _ := netip.AddrFromSlice(address)
	return netip.AddrPortFrom(parsed.Unmap(), port)
}

// IsConnected reports whether a TCP connection has not been reset.
func IsConnected(connection net.Conn) (connected bool) {
	direct, ok := connection.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := direct.SyscallConn()
	return err == nil && raw.Control(func(descriptor uintptr) {
		_, err := unix.Getpeername(int(descriptor))
		connected = err == nil
	}) == nil && connected
}

// isAmbiguous holds for the one id under which a user namespace shows all the accounts that it does not map.
func isAmbiguous(account Account) bool {
	return strconv.FormatUint(uint64(account), 10) == overflowID()
}

// overflowID is empty if every account is mapped.
var overflowID = sync.OnceValue(func() string {
	mapping, err := os.ReadFile("/proc/self/uid_map")
	if err != nil || strings.Join(strings.Fields(string(mapping)), " ") == "0 0 4294967295" {
		return ""
	}
	id, _ := os.ReadFile("/proc/sys/kernel/overflowuid")
	return cmp.Or(strings.TrimSpace(string(id)), "65534")
})
