package web

import (
	"errors"
	"io/fs"
	"path"
)

// ErrNotBuilt means that this program was compiled before the dashboard was.
var ErrNotBuilt = errors.New("this larmor was built without its dashboard: run `make build`, which needs Node.js")

// Viewer is the part of the dashboard that shows a report, to be put inside a page.
type Viewer struct {
	Script, Style string
	// Licences are those of the libraries in the script.
	Licences string
}

// ReportViewer returns the viewer, or ErrNotBuilt.
func ReportViewer() (Viewer, error) {
	var viewer Viewer
	for name, text := range map[string]*string{
		"script.js": &viewer.Script, "style.css": &viewer.Style, "licences.txt": &viewer.Licences,
	} {
		content, err := fs.ReadFile(embedded, path.Join("dist/report", name))
		if err != nil {
			return Viewer{}, ErrNotBuilt
		}
		*text = string(content)
	}
	return viewer, nil
}
