// Package report writes a run or a scan as one HTML page that needs no server and no network.
//
// The page holds a ReportPage message and the dashboard's own code, which draws it.
package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/version"
	"larmor/web"
)

const formatVersion = 1

var (
	//go:embed page.html.tmpl
	pageText     string
	pageTemplate = template.Must(template.New("page").Parse(pageText))

	// In a script element, HTML gives these a meaning even inside a JavaScript string.
	scriptEscaper = strings.NewReplacer("</script", `\x3C/script`, "<!--", `\x3C!--`)
)

func newPage(title string) *v1.ReportPage {
	return &v1.ReportPage{
		Version:       formatVersion,
		Title:         strings.ToValidUTF8(title, "\uFFFD"),
		LarmorVersion: version.Number,
		CreateTime:    timestamppb.Now(),
	}
}

// render returns the page as HTML. The lines are what a reader without JavaScript gets.
func render(page *v1.ReportPage, lines []string) ([]byte, error) {
	viewer, err := web.ReportViewer()
	if err != nil {
		return nil, err
	}
	message, err := proto.Marshal(page)
	if err != nil {
		return nil, err
	}
	script := scriptEscaper.Replace(viewer.Script)
	var html bytes.Buffer
	err = pageTemplate.Execute(&html, map[string]any{
		"Policy": fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; base-uri 'none'; form-action 'none'; "+
			"require-trusted-types-for 'script'", hashSource(script), hashSource(viewer.Style)),
		"Version":  page.GetLarmorVersion(),
		"Title":    page.GetTitle(),
		"Lines":    lines,
		"Message":  base64.RawURLEncoding.EncodeToString(message),
		"Script":   template.JS(script),
		"Style":    template.CSS(viewer.Style),
		"Licences": viewer.Licences,
	})
	return html.Bytes(), err
}

// hashSource is how a content security policy allows an element with exactly this text.
func hashSource(text string) string {
	hash := sha256.Sum256([]byte(text))
	return fmt.Sprintf("'sha256-%s'", base64.StdEncoding.EncodeToString(hash[:]))
}
