package sql

import (
	"embed"
	"io/fs"
)

//go:embed cookbook
var cookbook embed.FS

// Cookbook returns the queries that are offered to users, each as NAME.sql.
func Cookbook() fs.FS {
	folder, _ := fs.Sub(cookbook, "cookbook") // the name is valid
	return folder
}
