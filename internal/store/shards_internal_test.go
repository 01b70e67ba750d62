package store

import (
	"slices"
	"strings"
	"testing"

	"yarnscope/sql"
)

// The embedded engine cannot run replicated tables, so only their statements are checked.
func TestEveryTableHasAReplicatedForm(t *testing.T) {
	text := strings.Join(replicate(slices.Concat(sql.Migrations()...)), "\n")
	const engine = "ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/{database}/{table}', '{replica}'"
	if strings.Count(text, engine) != strings.Count(text, "CREATE TABLE") || !strings.Contains(text, engine+", version)") {
		t.Errorf("got\n%s", text)
	}
}
