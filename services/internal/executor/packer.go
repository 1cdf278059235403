package executor

import v1 "larmor/services/gen/larmor/v1"

// Packer is an Executor for which a start is dear, so that a scan's small points are launched in packs.
// A pack counts as one of Capacity.Jobs. Each of its jobs is still started, observed, stopped and removed
// by itself, and one that is listed in a pack must not run unless it has been started.
type Packer interface {
	// PackSize returns the most jobs with this allocation that a pack may have, or 0 if they are not to be
	// packed, and how many of them run at once.
	PackSize(allocation *v1.Allocation) (size, atOnce int)
}
