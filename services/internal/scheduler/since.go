package scheduler

import "time"

// Since measures how long a condition has held.
type Since struct{ first time.Time }

// Lasted is told whether the condition holds now, and reports whether it has for so long.
func (s *Since) Lasted(holds bool, duration time.Duration) bool {
	if !holds {
		s.first = time.Time{}
		return false
	}
	if s.first.IsZero() {
		s.first = time.Now()
	}
	return time.Since(s.first) >= duration
}
