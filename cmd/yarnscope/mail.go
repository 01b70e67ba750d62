package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"yarnscope/internal/mail"
	"yarnscope/internal/secure"
)

// mailFlags say how mail is sent.
type mailFlags struct {
	options      mail.Options
	passwordFile string
}

func (f *mailFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.options.URL, "smtp", "", "the mail server, as smtp://USER@HOST:587 or smtps://HOST")
	flags.StringVar(&f.passwordFile, "smtp-password-file", "", "a file that holds the password (default $YARNSCOPE_SMTP_PASSWORD)")
	flags.StringVar(&f.options.CAFile, "smtp-ca", "", "a PEM file of the CAs to trust, instead of the system's")
	flags.StringVar(&f.options.From, "mail-from", "yarnscope@localhost", "the sender of mail")
}

// senderFor checks the recipients that a flag gives. With none it returns nil.
func (f *mailFlags) senderFor(flag string, recipients []string) (sender *mail.Sender, err error) {
	if len(recipients) == 0 {
		return nil, nil
	}
	if err := mail.Check(recipients...); err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	if f.options.URL == "" {
		return nil, errors.New(flag + " needs --smtp")
	}
	if f.options.Password, err = secure.Secret(f.passwordFile, "YARNSCOPE_SMTP_PASSWORD"); err != nil {
		return nil, err
	}
	return mail.New(f.options)
}
