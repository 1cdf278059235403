package download

import (
	"errors"
	"fmt"
	"io/fs"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

// ClaimForScan makes the directory at path, which the caller has locked, that of a service's scan. Another
// scan there is an InTheWayError or, if forced, moves whole to a sub-folder, which is returned.
func ClaimForScan(path string, wanted *v1.Scan, force bool) (aside string, err error) {
	switch present, err := scan.Load(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", err
	case present.GetId() == wanted.GetId():
		return "", nil
	case !force:
		return "", &InTheWayError{fmt.Errorf("%s holds another scan, or one that has gone on there: name another directory, or give --force to move it to a sub-folder", path)}
	default:
		if aside, err = rundir.MoveAside(path, ReplacedPrefix, scan.Entries()); err != nil {
			return "", err
		}
	}
	// A download that is cut short must leave a scan's directory, or the next would be refused.
	wanted.Branches = nil // they would go stale
	return aside, scan.Save(path, wanted)
}
