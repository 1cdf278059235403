package peer

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// These are inet_diag_sockid, inet_diag_req_v2 and inet_diag_msg, of sock_diag(7).
type (
	socketID struct {
		LocalPort, RemotePort [2]byte
		Local, Remote         [16]byte
		Interface             uint32
		Cookie                uint64
	}
	diagRequest struct {
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                [2]byte
		States           uint32
		ID               socketID
	}
	diagReply struct {
		Header        unix.NlMsghdr
		Family, State uint8
		_             [2]byte
		ID            socketID
		_             [3]uint32
		UID, Inode    uint32
	}
)

// askSockDiag is a finder that takes microseconds, however many sockets the machine has.
func askSockDiag(local, remote netip.AddrPort) (socket, error) {
	link, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return socket{}, os.NewSyscallError("socket", err)
	}
	defer unix.Close(link)
	// Once it is connected to the kernel, no process can send it a reply.
	if err := unix.Connect(link, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return socket{}, os.NewSyscallError("connect", err)
	}
	request, err := binary.Append(nil, binary.NativeEndian, newDiagRequest(local, remote))
	if err != nil {
		return socket{}, err
	}
	if _, err := unix.Write(link, request); err != nil {
		return socket{}, os.NewSyscallError("write", err)
	}
	// The kernel has replied by the time that the write returns.
	buffer := make([]byte, 1024)
	length, _, err := unix.Recvfrom(link, buffer, unix.MSG_DONTWAIT)
	if err != nil {
		return socket{}, os.NewSyscallError("recvfrom", err)
	}
	var reply diagReply
	if binary.Read(bytes.NewReader(buffer[:length]), binary.NativeEndian, &reply) != nil || reply.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
		return socket{}, ErrNotHeld
	}
	return reply.socket(), nil
}

func newDiagRequest(local, remote netip.AddrPort) diagRequest {
	const everyState, noCookie = ^uint32(0), ^uint64(0)
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: everyState, ID: socketID{Cookie: noCookie}}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if local.Addr().Is4() {
		request.Family = unix.AF_INET // which also finds an IPv6 socket with mapped addresses
	}
	binary.BigEndian.PutUint16(request.ID.LocalPort[:], local.Port())
	binary.BigEndian.PutUint16(request.ID.RemotePort[:], remote.Port())
	copy(request.ID.Local[:], local.Addr().AsSlice())
	copy(request.ID.Remote[:], remote.Addr().AsSlice())
	return request
}

func (r diagReply) socket() socket {
	length := 16
	if r.Family == unix.AF_INET {
		length = 4
	}
	return socket{
		local:  endpoint(r.ID.Local[:length], binary.BigEndian.Uint16(r.ID.LocalPort[:])),
		remote: endpoint(r.ID.Remote[:length], binary.BigEndian.Uint16(r.ID.RemotePort[:])),
		state:  r.State, owner: Account(r.UID), inode: uint64(r.Inode),
	}
}
