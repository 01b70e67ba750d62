package main

import (
	"bytes"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"yarnscope/internal/model"
	"yarnscope/internal/redact"
)

// A redaction is --redact. Warnings are held back until the command has learnt the names in its input.
type redaction struct {
	on       bool
	redactor *redact.Redactor
	held     bytes.Buffer
	stderr   io.Writer
}

// register adds the flag to a command whose RunE is already set.
func (r *redaction) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.on, "redact", false, "replace users, hosts and addresses, for pasting into a ticket")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !r.on {
			return run(cmd, args)
		}
		r.redactor, r.stderr = redact.New(), cmd.ErrOrStderr()
		cmd.SetErr(&r.held)
		err := run(cmd, args)
		if err == nil || errors.Is(err, errMatched) {
			r.release()
			return err
		}
		r.redactor.Learn(err.Error())
		r.release()
		return errors.New(r.redactor.Text(err.Error()))
	}
}

func (r *redaction) release() {
	r.redactor.Learn(r.held.String())
	_, _ = io.WriteString(r.stderr, r.redactor.Text(r.held.String())) // there is nowhere to report it
	r.held.Reset()
}

// know tells the redaction, if there is one, the names in the store.
func (r *redaction) know(names model.Names) {
	if r.on {
		r.redactor.Know(names)
	}
}

// redacted returns an answer as it may be shown, and lets out the warnings that go before it.
func redacted[T any](r *redaction, answer T, names model.Names) T {
	if !r.on {
		return answer
	}
	r.know(names)
	r.redactor.Learn(r.held.String())
	defer r.release()
	return redact.Copy(r.redactor, answer)
}
