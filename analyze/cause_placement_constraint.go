package analyze

import (
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/words"
)

// placementConstraint binds when nodes have room and the application will not take any of them:
// it insists on other hosts, or has blacklisted these.
func placementConstraint(q *inquiry, v *verdict) {
	v.scope = q.wait.Subject
	if told := q.told("all_blacklisted"); told != nil {
		v.stated(told)
		v.show("nodes that the application will use: 0. YARN may well find them healthy.")
		v.offer(advice("what makes the executors fail", "mended", "read their logs, then "+applyResubmit, "Spark then excludes no node"))
		v.bind("every node is blacklisted", "Spark has excluded every node after its executors failed on them")
		return
	}
	p, ok := q.pack(new(verdict))
	excludes, shown := q.exclusion()
	if !ok || p.slots == 0 || shown == nil {
		return
	}
	for _, n := range q.usableNodes() {
		if host, _, _ := strings.Cut(n.id, ":"); q.fits(q.ask, n.free()) && !excludes(host) {
			v.pass(unlimited, n.id+" has room, and the application accepts it")
			return
		}
	}
	q.showNodes(v, p)
	v.cite(shown.cited())
	if shown.Type == "blacklist" {
		v.show(fmt.Sprintf("the %s that would fit are all on blacklisted nodes", words.Plural(p.slots, q.noun())))
		v.offer(advice("mapreduce.job.maxtaskfailures.per.tracker", "a larger number, once the tasks' failures are understood", applyResubmit, "a node is then blacklisted later"))
		v.bind("the nodes with room are blacklisted", "The application has blacklisted every node that has room, so "+q.shortfall())
		return
	}
	v.show(fmt.Sprintf("room for %s, and for none on %s", words.Plural(p.slots, q.noun()), shown.Fields["hosts"]))
	fix := advice("relaxLocality", "true", applyResubmit, "the containers then go to other nodes when these are full")
	fix.From = "false"
	v.offer(fix)
	v.bind("the hosts that it insists on have no room", fmt.Sprintf("The ask insists on %s, which has no room, so %s", shown.Fields["hosts"], q.shortfall()))
}

// exclusion returns a test for the hosts that the application rules out, and the line that shows it, or nil.
func (q *inquiry) exclusion() (func(host string) bool, *fact) {
	if ask := lastOf(q.words, "ask"); ask != nil && !q.forAM() && !q.is(fifoScheduler) && ask.Fields["relax_locality"] == "false" && ask.Fields["hosts"] != "" {
		return func(host string) bool { return !slices.Contains(splitList(ask.Fields["hosts"]), host) }, ask
	}
	if ignoring := lastOf(q.words, "blacklist", "true", "false"); ignoring != nil && ignoring.State == "true" {
		return nil, nil
	}
	return func(host string) bool {
		return slices.ContainsFunc(q.words, func(f *fact) bool { return f.Type == "blacklist" && f.Name == host })
	}, lastOf(q.words, "blacklist", "added")
}
