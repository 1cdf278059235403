package peer

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"

	"github.com/prometheus/procfs"
)

// searchProc is a finder that reads the lists of all the machine's sockets.
func searchProc(local, remote netip.AddrPort) (socket, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return socket{}, err
	}
	version4, err4 := proc.NetTCP()  //nolint:staticcheck // its successor is sock_diag, which has failed
	version6, err6 := proc.NetTCP6() //nolint:staticcheck // the same
	if errors.Is(err6, fs.ErrNotExist) {
		err6 = nil // the kernel has no IPv6
	}
	if err := errors.Join(err4, err6); err != nil {
		return socket{}, fmt.Errorf("the kernel does not list its sockets: %w", err)
	}
	for _, line := range slices.Concat(version4, version6) {
		listed := socket{
			local: endpoint(line.LocalAddr, uint16(line.LocalPort)), remote: endpoint(line.RemAddr, uint16(line.RemPort)),
			state: uint8(line.St), owner: Account(line.UID), inode: line.Inode,
		}
		if listed.local == local && listed.remote == remote && listed.isHeld() {
			return listed, nil
		}
	}
	return socket{}, ErrNotHeld
}
