// Package larmor builds VERSION into the program. Go embeds only files that are beside a package.
package larmor

import _ "embed" // for the directive below

// VersionFile is the text of VERSION.
//
//go:embed VERSION
var VersionFile string
