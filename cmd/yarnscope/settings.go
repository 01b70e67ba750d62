package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

const (
	// globsKey is the one key of the configuration file that is not a flag: the agent's arguments.
	globsKey      = "globs"
	settingsUsage = `Every flag can also be set as YARNSCOPE_FLAG_NAME in the environment, or as a key in
the --config file. A flag outranks the environment, which outranks the file.`
)

// applySettings fills in the flags that were not given, and returns the file's globs.
// One file may serve several commands, so a key need only be a flag of some command.
func applySettings(cmd *cobra.Command) (globs []string, err error) {
	flags := cmd.Flags()
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "YARNSCOPE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if text := os.Getenv(variable); text != "" && !flag.Changed {
			if failure := flags.Set(flag.Name, text); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, failure))
			}
		}
	})
	path, _ := flags.GetString("config")
	if err != nil || path == "" {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--config: %w", err)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	mapping := document.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: expected lines of key: value", path, mapping.Line)
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		values, failure := scalars(mapping.Content[i+1])
		switch flag := flags.Lookup(key.Value); {
		case failure != nil:
		case key.Value == globsKey:
			globs = values
		case flag != nil && !flag.Changed && flag.Value.Type() == "stringArray": // its values may hold commas
			for _, value := range values {
				failure = errors.Join(failure, flags.Set(flag.Name, value))
			}
		case flag != nil && !flag.Changed:
			failure = flags.Set(flag.Name, strings.Join(values, ","))
		case flag == nil && !isFlagOfAny(cmd.Root(), key.Value):
			failure = errors.New("no such setting")
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s:%d: %s: %w", path, key.Line, key.Value, failure))
		}
	}
	return globs, err
}

func scalars(node *yaml.Node) ([]string, error) {
	if node.Kind == yaml.ScalarNode {
		return []string{node.Value}, nil
	}
	var values []string
	if node.Decode(&values) != nil {
		return nil, errors.New("expected a value or a list of values")
	}
	return values, nil
}

func isFlagOfAny(root *cobra.Command, name string) bool {
	for _, cmd := range root.Commands() {
		if cmd.Flags().Lookup("config") != nil && cmd.Flags().Lookup(name) != nil {
			return true
		}
	}
	return false
}
