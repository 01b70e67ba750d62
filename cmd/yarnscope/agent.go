package main

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"yarnscope/ingest"
	"yarnscope/ingest/kafka"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/telemetry"
)

func newAgentCommand() *cobra.Command {
	var service serviceFlags
	var options ingest.TailOptions
	cmd := &cobra.Command{
		Use:   "agent --brokers HOST:PORT --state DIR GLOB...",
		Short: "Follow logs and ship them to Kafka",
		Long: `Ships the logs and configuration files that the globs match, from their start, and
follows them through rotation. A folder stands for all that is under it, and **
for any depth. Quote the globs, so that files which appear later are found.

` + settingsUsage,
		Example: `  yarnscope agent --brokers kafka:9092 --state /var/lib/yarnscope --cluster prod \
    '/var/log/hadoop-yarn/*resourcemanager*.log' '/etc/hadoop/conf/*.xml'`,
		RunE: func(cmd *cobra.Command, globs []string) (err error) {
			if options.Globs, err = applySettings(cmd); err != nil {
				return err
			}
			if len(globs) > 0 {
				options.Globs = globs
			}
			switch {
			case len(options.Globs) == 0:
				return errors.New("give at least one file, folder or glob")
			case options.StateDir == "":
				return errors.New("--state is required")
			case options.Heartbeat <= 0 || options.Cluster == "":
				return errors.New("--heartbeat must be above zero, and --cluster not empty")
			}
			if options.Agent, err = os.Hostname(); err != nil {
				return err
			}
			return service.run(cmd, []string{pipeline.Kafka}, func(topic *kafka.Topic, monitor *telemetry.Monitor) error {
				options.Timezone = service.timezone
				return pipeline.RunAgent(cmd.Context(), options, topic, monitor)
			})
		},
	}
	service.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&options.StateDir, "state", "", "a folder for the checkpoint, which says how much has been sent")
	flags.StringVar(&options.Cluster, "cluster", "default", "the YARN cluster's name")
	flags.BoolVar(&options.AllContainers, "all-containers", false, "also ship the logs of containers other than AMs")
	flags.DurationVar(&options.Heartbeat, "heartbeat", 5*time.Second, "how often to say that a log is sent to its end; live waits advance in these steps")
	return cmd
}
