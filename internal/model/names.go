package model

import "strings"

// InQueue reports whether a user means a queue by a name: its path, a parent's path, either without root, or a leaf's name.
func InQueue(path, name string) bool {
	return strings.HasPrefix(path+".", name+".") || strings.HasPrefix(path+".", "root."+name+".") || strings.HasSuffix(path, "."+name)
}

// IsApplication reports whether a user means an application by a name: its id, or the end of it.
func IsApplication(id, name string) bool { return id == name || strings.HasSuffix(id, "_"+name) }
