package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"yarnscope/ingest/rest"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/secure"
	"yarnscope/internal/store"
	"yarnscope/parse"
)

// rmFlags say which ResourceManager to ask, and how.
type rmFlags struct {
	address              string
	timeout              time.Duration
	caFile, passwordFile string
	kerberos             *kerberosFlags
}

// register adds Kerberos's flags too, unless kerberos has been set to those of a service.
func (f *rmFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.address, "rm", "",
		"read the RM's REST API, such as http://rm.example.org:8088; for HA, several separated by commas; or the path of a yarn-site.xml that names them")
	durationFlag(flags, &f.timeout, "rm-timeout", rest.DefaultTimeout, "how long the RM may take over one response")
	flags.StringVar(&f.caFile, "rm-ca", "", "a PEM file of the CAs to trust for the RM, instead of the system's")
	flags.StringVar(&f.passwordFile, "rm-password-file", "", "a file that holds the password of the user in https://USER@GATEWAY/PATH (default $YARNSCOPE_RM_PASSWORD)")
	if f.kerberos == nil {
		f.kerberos = new(kerberosFlags)
		f.kerberos.register(cmd)
	}
}

// addresses reads them from yarn-site.xml, if --rm is the path of that or of its folder.
func (f *rmFlags) addresses() (string, error) {
	path := f.address
	if strings.Contains(path, "://") || !strings.HasSuffix(path, ".xml") && !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, ".") {
		return f.address, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "yarn-site.xml")
	}
	document, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("--rm: %w", err)
	}
	addresses, err := parse.WebAddresses(document)
	if err != nil {
		return "", fmt.Errorf("--rm %s: %w; give the RM's URL", path, err)
	}
	return strings.Join(addresses, ","), nil
}

func (f *rmFlags) client(addresses string) (client *rest.Client, err error) {
	if f.timeout <= 0 {
		return nil, errors.New("--rm-timeout must be above zero")
	}
	security := rest.Security{Negotiate: f.kerberos.client().Negotiate}
	if security.TLS, err = secure.TLS(f.caFile, "", ""); err != nil {
		return nil, fmt.Errorf("--rm-ca: %w", err)
	}
	if security.Password, err = secure.Secret(f.passwordFile, "YARNSCOPE_RM_PASSWORD"); err != nil {
		return nil, fmt.Errorf("--rm-password-file: %w", err)
	}
	if client, err = rest.NewSecured(addresses, f.timeout, security); err != nil {
		return nil, fmt.Errorf("--rm: %w", err)
	}
	return client, nil
}

// poller is nil if no RM was given.
func (f *rmFlags) poller(cluster, agent string) (*pipeline.Poller, error) {
	if f.address == "" {
		return nil, nil //nolint:nilnil // having none is no error
	}
	addresses, err := f.addresses()
	if err != nil {
		return nil, err
	}
	client, err := f.client(addresses)
	if err != nil {
		return nil, err
	}
	return &pipeline.Poller{Client: client, Cluster: cluster, Agent: agent}, nil
}

// openWith is open for an analysis, with what the RM shows now added to the paths. It always uses a scratch store then.
func (f *rmFlags) openWith(cmd *cobra.Command, files *inputFlags, paths []string) (*store.Store, *pipeline.Loaded, error) {
	files.onlyAnalyzed = true
	poller, err := f.poller(files.cluster, "")
	if err != nil {
		return nil, nil, err
	}
	if poller == nil {
		return files.open(cmd, paths)
	}
	chunks, problems, err := poller.Poll(cmd.Context())
	if err != nil {
		return nil, nil, err
	}
	var s *store.Store
	loaded := new(pipeline.Loaded)
	if len(paths) > 0 {
		s, loaded, err = files.open(cmd, paths)
	} else {
		s, err = store.OpenScratch(cmd.Context(), files.given())
	}
	if err != nil {
		return nil, nil, err
	}
	read, err := pipeline.StoreChunks(cmd.Context(), s, chunks)
	if err != nil {
		return nil, nil, errors.Join(err, s.Close())
	}
	for _, problem := range problems {
		read.Warnings = append(read.Warnings, problem.Error())
	}
	warn(cmd, read.Warnings)
	loaded.Add(read)
	return s, loaded, nil
}
