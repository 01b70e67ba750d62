package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yarnscope/internal/model"
	"yarnscope/internal/store"
)

// ofNoUse matches the warning about a file that has nothing to do with scheduling, and gives its path.
var ofNoUse = regexp.MustCompile(`^(.*?)(?::\d+)?: (?:no setting in it|no line in it|<[^>]*> is neither a Hadoop|the file is empty|a binary file)`)

// openConfiguration is open for Hadoop's configuration folder, most of which is scripts and
// other daemons' files. They share one warning, so that any other stands out.
func (f *inputFlags) openConfiguration(cmd *cobra.Command, paths []string) (*store.Store, *model.Input, error) {
	stderr := cmd.ErrOrStderr()
	var held bytes.Buffer
	cmd.SetErr(&held)
	s, input, err := f.open(cmd, paths)
	cmd.SetErr(stderr)
	if err != nil || input == nil {
		_, _ = held.WriteTo(stderr) // there is nowhere to report it
		return s, input, err
	}
	var passedOver []string
	rest := slices.DeleteFunc(slices.Clone(input.Warnings), func(warning string) bool {
		match := ofNoUse.FindStringSubmatch(warning)
		if match == nil || unreadConfiguration(&model.Input{Warnings: []string{warning}}, paths) != nil {
			return false
		}
		passedOver = append(passedOver, filepath.Base(match[1]))
		return true
	})
	if len(passedOver) > 1 {
		input.Warnings = rest
		input.Warnings = append(input.Warnings, fmt.Sprintf("%d files hold nothing that bears on scheduling (%s)", len(passedOver), strings.Join(passedOver, ", ")))
	}
	warn(cmd, input.Warnings)
	return s, input, nil
}

var (
	// bearsOnScheduling matches, in a warning, the name of a file that a check must not go without.
	bearsOnScheduling = regexp.MustCompile(`(?i)(?:yarn-site|mapred-site|scheduler|allocations|spark-defaults)[\w-]*\.(?:xml|conf)(?::|\.gz)`)
	// Hadoop's folder also holds scripts, templates and XML of other kinds.
	otherXML   = regexp.MustCompile(`is neither a Hadoop|the file is empty|has no element`)
	anyXML     = regexp.MustCompile(`^[^:]*\.xml:`)
	unreadable = regexp.MustCompile(`permission denied|no such file|input/output error`)
)

// unreadConfiguration returns an error for the first warning that is about a file which was named,
// or which may hold settings, unless that file was read and has none that matter.
func unreadConfiguration(input *model.Input, paths []string) error {
	for _, warning := range input.Warnings {
		named := slices.ContainsFunc(paths, func(path string) bool {
			return strings.HasPrefix(warning, path+":") || strings.HasPrefix(warning, filepath.Clean(path)+":")
		})
		if !strings.HasSuffix(warning, "no setting in it bears on scheduling") &&
			(named || bearsOnScheduling.MatchString(warning) || unreadable.MatchString(warning) || anyXML.MatchString(warning) && !otherXML.MatchString(warning)) {
			return fmt.Errorf("part of the input could not be read, so the answer is not complete: %s", warning)
		}
	}
	return nil
}
