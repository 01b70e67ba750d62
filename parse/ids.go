package parse

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"yarnscope/internal/model"
)

var (
	containerID   = regexp.MustCompile(`container_(?:e\d+_)?\d+_\d+_\d+_\d+`)
	applicationID = regexp.MustCompile(`application_\d+_\d+`)
	// What rotation and compression add to a file's name.
	rotationSuffix = regexp.MustCompile(`(?:[.-]\d[\d_-]*|\.(?:gz|bz2|zst|xz))+$`)
)

const applicationPrefix = "application_"

// applicationOf returns the application, and the attempt if there is one, in any of YARN's ids.
func applicationOf(id string) (application string, attempt uint32) {
	return new(Parser).applicationOf(id)
}

// applicationOf makes no new string for a run of lines about one application.
func (p *Parser) applicationOf(id string) (application string, attempt uint32) {
	_, rest, _ := strings.Cut(id, "_")
	if strings.HasPrefix(rest, "e") { // a container's epoch
		_, rest, _ = strings.Cut(rest, "_")
	}
	started, after, found := strings.Cut(rest, "_")
	if !found {
		return "", 0
	}
	sequence, after, hasAttempt := strings.Cut(after, "_")
	if hasAttempt {
		after, _, _ = strings.Cut(after, "_")
		number, _ := strconv.ParseUint(after, 10, 16) // zero, which is unknown, if it is not one
		attempt = uint32(number)
	}
	if numbers := rest[:len(started)+1+len(sequence)]; strings.TrimPrefix(p.application, applicationPrefix) != numbers {
		p.application = applicationPrefix + numbers
	}
	return p.application, attempt
}

// ContainerLog returns the container that a path places a log in, and the log's name within it.
// Both are empty for any other path.
func ContainerLog(path string) (container, name string) {
	ids := containerID.FindAllString(path, -1)
	if len(ids) == 0 {
		return "", ""
	}
	return ids[len(ids)-1], rotationSuffix.ReplaceAllString(filepath.Base(path), "")
}

// IsWorkerFolder reports whether a folder's name is the id of a container other than an attempt's first, its AM.
func IsWorkerFolder(name string) bool {
	return containerID.FindString(name) == name && !strings.HasSuffix(name, "_000001")
}

// ownerOf returns the application whose log a chunk is from: its container's, else the one that
// the file or its folder is named after.
func ownerOf(chunk *model.Chunk) (application string, attempt uint32) {
	if chunk.Container != "" {
		return applicationOf(chunk.Container)
	}
	for _, name := range []string{filepath.Base(chunk.Path), filepath.Base(filepath.Dir(chunk.Path))} {
		if id := applicationID.FindString(name); id != "" {
			return id, 0
		}
	}
	return "", 0
}
