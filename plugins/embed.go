// Package plugins holds the JavaScript adapters that thresh installs into agent hosts.
package plugins

import "embed"

// Files has one folder an adapter, with the files that it needs at run time.
//
//go:embed */*.js */*.json */*.yml dsh/client/*.js dsh/client/*.css
var Files embed.FS
