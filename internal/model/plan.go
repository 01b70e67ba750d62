package model

// A Plan says how many of some containers would be granted. Its JSON form is a promise to users.
type Plan struct {
	Containers int64 `json:"containers"`
	Granted    int64 `json:"granted"`
	// Limit is the cause that would hold the rest, or nil if all are granted.
	Limit *string `json:"limit" redact:"-"`
	Queue string  `json:"queue"`
	User  string  `json:"user"`
	Asked Size    `json:"asked"`
	// Container is the ask as the scheduler rounds it.
	Container Size `json:"container"`
	// LargestFit is the largest container at which all are granted, or nil if there is none.
	LargestFit *Size      `json:"largest_fit"`
	Summary    string     `json:"summary"`
	Units      []string   `json:"units"` // how the sizes given were read
	Arithmetic []string   `json:"arithmetic"`
	Evidence   []Evidence `json:"evidence"`
	Assumed    []string   `json:"assumed"`
	Fixes      []Fix      `json:"fixes"`
	Input      Input      `json:"input"`
	Names      Names      `json:"-" redact:"-"`
}

// A Size is that of a container or a node. YARN's MB is a MiB.
type Size struct {
	MemoryMB int64 `json:"memory_mb"`
	VCores   int64 `json:"vcores"`
}
