package store

import (
	"cmp"
	"errors"
	"net/url"

	"github.com/ClickHouse/clickhouse-go/v2"

	"yarnscope/internal/secure"
)

// onServer reads a clickhouse:// URL. Parameters other than its own go to clickhouse-go.
func onServer(location string) (*Store, error) {
	// Neither parser's error may be passed on: they quote the URL, password included.
	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme != "clickhouse" || parsed.Host == "" {
		return nil, errors.New("--store is neither a folder nor a URL like clickhouse://USER@HOST:9000/DATABASE")
	}
	parameters := parsed.Query()
	take := func(name string) string {
		defer parameters.Del(name)
		return parameters.Get(name)
	}
	s := &Store{sharding: sharding{cluster: take("shards"), replicated: take("replicated") == "true"}}
	passwordFile, caFile, certFile, keyFile := take("password_file"), take("ca_file"), take("cert_file"), take("key_file")
	parsed.RawQuery = parameters.Encode()
	if s.options, err = clickhouse.ParseDSN(parsed.String()); err != nil {
		return nil, errors.New("--store has a parameter that clickhouse-go does not accept")
	}
	if s.sharding.replicated && s.sharding.cluster == "" {
		return nil, errors.New("--store has replicated=true, which needs shards=CLUSTER")
	}

	auth := &s.options.Auth
	auth.Database = cmp.Or(auth.Database, defaultDatabase)
	password, err := secure.Secret(passwordFile, "YARNSCOPE_STORE_PASSWORD")
	if err != nil {
		return nil, err
	}
	auth.Password = cmp.Or(auth.Password, password)
	if caFile+certFile+keyFile != "" {
		s.options.TLS, err = secure.TLS(caFile, certFile, keyFile)
	}
	return s, err
}
