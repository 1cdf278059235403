package scan

import (
	"fmt"
	"regexp"
	"strings"

	"larmor/services/internal/job"
)

const collection = "scans/"

var idPattern = regexp.MustCompile(`^scan-[a-z2-7]{10}$`)

// NewID returns a random id, which no job that the service names can have.
func NewID() string { return "scan-" + job.NewID() }

// IsID reports whether NewID could have made the text.
func IsID(text string) bool { return idPattern.MatchString(text) }

// Name returns the resource name of the scan id.
func Name(id string) string { return collection + id }

// ParseName returns the id in a resource name.
func ParseName(name string) (string, error) {
	id, ok := strings.CutPrefix(name, collection)
	if !ok || !IsID(id) {
		return "", &InvalidError{fmt.Errorf("%.60q is not a scan's name, such as %sscan-abcdefghij", name, collection)}
	}
	return id, nil
}
