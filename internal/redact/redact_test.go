package redact

import (
	"reflect"
	"testing"

	"yarnscope/internal/model"
)

func TestText(t *testing.T) {
	check := func(text, want string) {
		t.Helper()
		r := New()
		r.Know(model.Names{Users: []string{"ana", "max", "j.doe", "root", "yarn", "etl/gw7.corp.acme@CORP.ACME"}, Hosts: []string{"w1.dc.example.org:8041", "bigbox:45454", "10.1.2.3:8041"}})
		if want == "" {
			want = text
		}
		if got := Copy(r, text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	check("ana's banana, ana and max", "user-1's banana, user-1 and user-2")
	check("root.ana, root.team.ana_adhoc, root.j_dot_doe of j.doe", "root.user-1, root.team.user-1_adhoc, root.user-2 of user-2")
	check("yarn.scheduler.capacity.root.ana.user-limit-factor user.max.maxRunningApps", "yarn.scheduler.capacity.root.user-1.user-limit-factor user.user-2.maxRunningApps")
	check("yarn.scheduler.capacity.root.max.max-parallel-apps", "yarn.scheduler.capacity.root.user-1.max-parallel-apps")
	check("w1.dc.example.org:8041 is w1, not W9.DC.EXAMPLE.ORG or bigbox", "host-1:8041 is host-1, not host-2 or host-3")
	check("Connecting to rm7/10.1.2.3:8032 from 10.1.2.3 and 192.168.0.1.", "Connecting to host-1/address-1:8032 from address-1 and address-2.")
	check("[2001:db8::1]:8041 2001:0db8:0:0:0:0:0:1:8041 addr:fe80::a%eth0", "[address-1]:8041 address-1:8041 addr:address-2")
	check("mail kim.lee@acme.com, etl/gw7.corp.acme@CORP.ACME, bo@REALM", "mail user-1@domain-1, user-2/host-1@domain-2, user-3@domain-3")
	check("see http://edge3:8088/proxy/application_1_0001/ hdfs://nn.acme.io/user/zoe/x", "see http://host-1:8088/proxy/application_1_0001/ hdfs://host-2/user/user-1/x")
	check("/home/pat/logs/yarn-yarn-resourcemanager-m1.acme.net.log.1:64", "/home/user-1/logs/yarn-yarn-resourcemanager-host-1.log.1:64")
	check("USER=sam IP=10.0.0.9 user: tom, on host: ip-10-0-0-9.ec2.internal", "USER=user-1 IP=address-1 user: user-2, on host: host-1")

	check("yarn rmadmin -refreshQueues; max-cpu: 1; yarn.scheduler.fair.max.assign; yarn-site.xml:31; rm.log:45454", "")
	check("org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler.run(FairScheduler.java:8032) java.io.IOException: java.net", "")
	check("Hadoop 3.3.6, version = 3.1.0.0, 2.7.3.2.6.5.0-292, 3.1.4.0-315 at 09:07:06,123 <memory:45056, vCores:1> 0.0.0.0:8032", "")
	check("curl http://RM_HOST:8088/ws/v1/cluster/nodes; one user may; root.test.dev spark.executor.memory std::vector", "")
	check("container_e01_1709629200000_0002_01_000001 user limit = 13 GiB; max-mem:45056 headroom:40960", "")
}

func TestCopyReachesEveryFieldAndLeavesTheOriginal(t *testing.T) {
	report := func(who, where string) model.Report {
		return model.Report{
			Findings: []model.Finding{{
				Cause: "max-allocation", User: who, Summary: who + " waits", Fixes: []model.Fix{{Queue: "root." + who}},
				Evidence: []model.Evidence{{Source: "/home/" + who + "/rm.log", Text: "on " + where}},
			}},
			Checked: &model.Checked{Skipped: []string{who}},
			Input:   model.Input{Warnings: []string{"http://" + where + "/"}},
		}
	}
	original := report("allocation", "gw")
	if got := Copy(New(), original); !reflect.DeepEqual(got, report("user-1", "host-1")) {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(original, report("allocation", "gw")) {
		t.Errorf("the original became %+v", original)
	}
}
