// Package plugins holds the JavaScript plugins that thresh installs into agent hosts.
package plugins

import "embed"

//go:generate go test -run Copies -update

// Files has a folder for each host's plugin, and shared/ for the modules that know no host.
//
//go:embed */*.js */*.json */*.yml dsh/client/*.js dsh/client/*.css
var Files embed.FS
