package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"yarnscope/internal/alert"
)

// alertDuty evaluates the rules after each round of analysis, and delivers their alerts.
type alertDuty struct{ files, alertmanagers, webhooks, mailTo []string }

func (d *alertDuty) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&d.files, "rules", nil, "a YAML `file` of alert rules to add to the built-in ones, read again on SIGHUP; may be repeated")
	flags.StringArrayVar(&d.alertmanagers, "alertmanager", nil, "send alerts to the Alertmanager at this `URL`; repeat it for each of a cluster")
	flags.StringArrayVar(&d.webhooks, "webhook", nil, "post alerts as JSON to this `URL`; may be repeated")
	flags.StringSliceVar(&d.mailTo, "alert-mail-to", nil, "mail alerts to these `addresses`, through --smtp")
}

func (d *alertDuty) receivers(mail *mailFlags) (receivers []*alert.Receiver, err error) {
	for _, kind := range []struct {
		addresses []string
		create    func(string) (*alert.Receiver, error)
	}{{d.alertmanagers, alert.Alertmanager}, {d.webhooks, alert.Webhook}} {
		for _, address := range kind.addresses {
			receiver, err := kind.create(address)
			if err != nil {
				return nil, err
			}
			receivers = append(receivers, receiver)
		}
	}
	sender, err := mail.senderFor("--alert-mail-to", d.mailTo)
	if sender != nil {
		receivers = append(receivers, alert.Mail(sender, d.mailTo))
	}
	return receivers, err
}

func (d *alertDuty) prepare(ctx context.Context, s *server) (func(context.Context) error, error) {
	receivers, err := d.receivers(s.mail)
	if err != nil {
		return nil, err
	}
	manager, err := alert.NewManager(ctx, alert.Options{
		Files: d.files, Receivers: receivers, Source: alert.StoreSource(s.store), Memory: s.store, Monitor: s.monitor,
	})
	if err != nil {
		return nil, err
	}
	if len(receivers) == 0 {
		s.monitor.Info("alerts go only to this log; see --alertmanager, --webhook and --alert-mail-to")
	}
	s.analyst.Listeners = append(s.analyst.Listeners, func(ctx context.Context, err error) {
		manager.Evaluate(ctx, time.Now(), err, s.externalURL)
	})
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	return func(ctx context.Context) error {
		defer signal.Stop(hangups)
		delivered := make(chan struct{})
		go func() { manager.Run(ctx); close(delivered) }()
		for {
			select {
			case <-hangups:
				manager.Reload(ctx)
			case <-delivered:
				return nil
			}
		}
	}, nil
}
