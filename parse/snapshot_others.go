package parse

import (
	"strconv"

	"yarnscope/internal/model"
)

// otherTypes adds up the resource types beyond memory and vcores in some resourceInformations.
func otherTypes(lists ...*element) model.Others {
	others := model.Others{}
	for _, list := range lists {
		for _, e := range list.all("resourceInformation") {
			if amount := otherAmount(e); amount > 0 {
				others[e.get("name")] += amount
			}
		}
	}
	return others
}

func otherAmount(e *element) int64 {
	if name := e.get("name"); name == "memory-mb" || name == "vcores" {
		return 0
	}
	amount, _ := strconv.ParseInt(e.get("value"), 10, 48) // what is no number counts nothing
	return max(amount, 0)
}

// noteOtherTypes gives an event the field that a log's resource of that name would.
func noteOtherTypes(event *model.Event, name string, resources ...*element) {
	var lists []*element
	for _, resource := range resources {
		lists = append(lists, resource.find("resourceInformations"))
	}
	if others := otherTypes(lists...); len(others) > 0 {
		setField(event, name+"_other", others.String())
	}
}
