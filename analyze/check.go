package analyze

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// mostAlike is how many risks of one rule are listed singly. More become one finding.
const mostAlike = 3

// CheckOptions say what configuration to check.
type CheckOptions struct {
	Cluster       string
	HadoopVersion string // if empty, the one that the input shows
}

// Check finds the risks in the configuration files of a store. Logs add the version and the nodes.
// The report's Input is the caller's to fill in.
func Check(ctx context.Context, store Querier, options CheckOptions) (model.Report, error) {
	db, known, err := setUp(ctx, store, options.Cluster)
	if err != nil {
		return model.Report{}, err
	}
	observed, err := db.latest(ctx, known, false)
	if err != nil {
		return model.Report{}, err
	}
	risks, checked := checkAll(known.files, observed, options.HadoopVersion)
	lines, err := db.evidence(ctx, asIncidents(risks))
	if err != nil {
		return model.Report{}, err
	}
	report := model.Report{Findings: riskFindings(risks, options.Cluster, lines), Checked: &checked}
	report.Examined.Settings, report.Examined.Nodes, report.Examined.RMRuns = checked.Settings, len(observed.nodes), len(known.Runs)
	report.Names, err = db.names(ctx, known.files)
	return report, err
}

// checkAll judges every file. Rivals, such as the yarn-site.xml of two clusters, are judged apart.
func checkAll(all fileHistory, observed *scene, hadoop string) ([]*risk, model.Checked) {
	checked := model.Checked{Settings: len(deployment(all.current()).rows()), HadoopVersion: cmp.Or(hadoop, observed.version.text)}
	var risks []*risk
	seen := map[string]bool{}
	for _, d := range all.deployments() {
		a := runAudit(d, observed, hadoop)
		checked.Skipped = append(checked.Skipped, a.skipped...)
		for _, r := range mergeAlike(a.risks) {
			if identity := fmt.Sprint(r.rule, r.summary, r.evidence); !seen[identity] {
				seen[identity], risks = true, append(risks, r)
			}
		}
	}
	checked.Skipped = distinct(checked.Skipped)
	return risks, checked
}

// risksBeside returns the risks that a diagnosis adds: those in the files now in force that the
// filters select, less those that have already come true.
func (d database) risksBeside(ctx context.Context, known *survey, studies []*study, options Options) ([]*risk, error) {
	deployed := known.files.deployed()
	if len(deployed) == 0 {
		return nil, nil
	}
	observed, err := d.latest(ctx, known, false)
	if err != nil {
		return nil, err
	}
	return mergeAlike(slices.DeleteFunc(runAudit(deployed, observed, "").risks, func(r *risk) bool {
		concerns := func(s *study) bool { return r.queue == "" || s.best.queue == "" || within(s.best.queue, r.queue) }
		cameTrue := slices.ContainsFunc(studies, func(s *study) bool { return s.best.cause == r.cause && r.cause != causeUnexplained && concerns(s) })
		selected := (options.selectsQueue(r.queue) || within(fullPath(options.Queue), r.queue)) && (options.Application == "" || slices.ContainsFunc(studies, concerns))
		return cameTrue || r.queue != "" && !selected
	})), nil
}

// A risk is a setting that will starve an application.
type risk struct {
	*verdict
	rule, cause, queue string
}

// mergeAlike makes one risk of a rule that many queues break, so that it does not hide the others.
func mergeAlike(risks []*risk) []*risk {
	alike := map[[2]string][]*risk{}
	for _, r := range risks {
		if r.queue != "" {
			alike[[2]string{r.rule, r.cause}] = append(alike[[2]string{r.rule, r.cause}], r)
		}
	}
	var merged []*risk
	for _, r := range risks {
		group := alike[[2]string{r.rule, r.cause}]
		if r.queue == "" || len(group) <= mostAlike {
			merged = append(merged, r)
			continue
		}
		if r != group[0] {
			continue
		}
		all := &verdict{confidence: r.confidence, summary: fmt.Sprintf("%s. The like holds for %s", r.summary, words.Plural(len(group)-1, "more queue"))}
		var fixes []model.Fix
		for _, member := range group {
			all.show(member.arithmetic...)
			all.cite(member.evidence...)
			all.assumed, all.next = append(all.assumed, member.assumed...), append(all.next, member.next...)
			if len(member.options) > 0 {
				fixes = append(fixes, member.options[0]...)
			}
		}
		all.offer(distinct(fixes)...)
		merged = append(merged, &risk{verdict: all, rule: r.rule, cause: r.cause})
	}
	return merged
}

// asIncidents dresses risks as incidents with no application, to be quoted and written out like any other.
func asIncidents(risks []*risk) []*incident {
	incidents := make([]*incident, len(risks))
	used := map[string]int{}
	for i, r := range risks {
		name := strings.Join([]string{r.rule, r.queue, r.scope}, " ")
		used[name]++
		s := &study{wait: &wait{Subject: name, Ask: fmt.Sprint(used[name])}, best: &answer{verdict: r.verdict, kind: model.KindRisk, cause: r.cause, queue: r.queue}}
		incidents[i] = &incident{studies: []*study{s}, longest: s, open: true}
	}
	return incidents
}

func riskFindings(risks []*risk, cluster string, lines evidenceLines) []model.Finding {
	findings := []model.Finding{}
	for i, incident := range asIncidents(risks) {
		finding := incident.finding(cluster, lines)
		finding.Rule = risks[i].rule
		findings = append(findings, finding)
	}
	slices.SortStableFunc(findings, func(a, b model.Finding) int {
		return cmp.Compare(slices.Index(Causes(), a.Cause), slices.Index(Causes(), b.Cause))
	})
	return findings
}
