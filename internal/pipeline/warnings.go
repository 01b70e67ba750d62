package pipeline

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/store"
)

// beginWarnings looks, beside an analysis, for what is wrong with the input as a whole. What it returns adds that to the analysis's own.
func beginWarnings(ctx context.Context, s *store.Store, reading *store.Reading, cluster string) (await func(own []string) ([]string, error)) {
	var skews, losses []string
	var looking errgroup.Group
	looking.Go(func() (err error) {
		if skews, err = skewWarnings(ctx, reading, cluster); err == nil {
			losses, err = lossWarnings(ctx, s, cluster)
		}
		return err
	})
	return func(own []string) ([]string, error) {
		err := looking.Wait()
		return append(slices.Insert(own, 0, skews...), losses...), err
	}
}

func lossWarnings(ctx context.Context, s *store.Store, cluster string) (warnings []string, err error) {
	deadLetters, missing, err := s.Losses(ctx, cluster)
	if deadLetters > 0 {
		warnings = append(warnings, fmt.Sprintf("%d messages or lines from Kafka could not be read; see the dead_letters view", deadLetters))
	}
	if missing > 0 {
		warnings = append(warnings, fmt.Sprintf("Kafka deleted %d messages before they were consumed; see the gaps view", missing))
	}
	return warnings, err
}
