package source

import (
	"context"
	"slices"

	"yarnscope/analyze/internal/finding"
	"yarnscope/internal/model"
)

// Totals counts what there was to look at, as far as that takes no analysis.
func (s *Store) Totals(ctx context.Context) (model.Input, model.Examined, error) {
	var rows []struct {
		Applications uint64 `ch:"applications"`
		Containers   uint64 `ch:"containers"`
		Nodes        uint64 `ch:"nodes"`
		Settings     uint64 `ch:"settings"`
		Events       uint64 `ch:"events"`
		Files        uint64 `ch:"files"`
		Untimed      uint64 `ch:"untimed"`
		Hidden       uint64 `ch:"hidden"`
		First        int64  `ch:"first"`
		Last         int64  `ch:"last"`
	}
	if err := s.ask(ctx, &rows, query{name: "examined"}); err != nil {
		return model.Input{}, model.Examined{}, err
	}
	r := rows[0]
	if s.Has(model.TypeSnapshot) {
		if err := s.ask(ctx, &rows, query{name: "hidden"}); err != nil {
			return model.Input{}, model.Examined{}, err
		}
		r.Hidden = rows[0].Hidden
	}
	return model.Input{Files: int(r.Files), Records: int(r.Events), Events: int(r.Events)}, model.Examined{
		Applications: int(r.Applications), Untimed: int(r.Untimed), Hidden: int(r.Hidden),
		Containers: int(r.Containers), Nodes: int(r.Nodes), Settings: int(r.Settings),
		From: finding.TimeOf(r.First), To: finding.TimeOf(r.Last),
	}, nil
}

// Names lists the users and hosts that records name, with some more users.
func (s *Store) Names(ctx context.Context, users []string) (model.Names, error) {
	var rows []struct {
		User string `ch:"user"`
		Node string `ch:"node_id"`
		Host string `ch:"host"`
	}
	err := s.ask(ctx, &rows, query{name: "names"})
	var hosts []string
	for _, row := range rows {
		users, hosts = append(users, row.User), append(hosts, row.Node, row.Host)
	}
	return model.Names{Users: sortedNames(users), Hosts: sortedNames(hosts)}, err
}

func sortedNames(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
