package analyze

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"yarnscope/internal/model"
)

var (
	userInKey     = regexp.MustCompile(`(?:^user|\.capacity\.user|\.user-settings)\.(.+)\.[^.]+$`)
	userInMapping = regexp.MustCompile(`\bu:([^%:,\s]+):`)
	aclKey        = regexp.MustCompile(`(?:^|\.)acl_?(?i:submit|administer)`)
)

// names lists the users and hosts in the logs, and the users in the configuration.
func (d database) names(ctx context.Context, settings fileHistory) (model.Names, error) {
	var rows []struct {
		User string `ch:"user"`
		Node string `ch:"node_id"`
		Host string `ch:"host"`
	}
	err := d.ask(ctx, &rows, "*", "names", nil)
	var names model.Names
	for _, row := range rows {
		names.Users, names.Hosts = append(names.Users, row.User), append(names.Hosts, row.Node, row.Host)
	}
	for _, row := range settings {
		for _, match := range append(userInKey.FindAllStringSubmatch(row.Key, 1), userInMapping.FindAllStringSubmatch(row.Value, -1)...) {
			names.Users = append(names.Users, match[1])
		}
		if aclKey.MatchString(row.Key) {
			names.Users = append(names.Users, splitList(strings.ReplaceAll(row.Value, "*", ""))...)
		}
	}
	for _, list := range []*[]string{&names.Users, &names.Hosts} {
		slices.Sort(*list)
		*list = slices.DeleteFunc(slices.Compact(*list), func(name string) bool { return name == "" })
	}
	return names, err
}
