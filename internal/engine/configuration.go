package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A short poll_interval lets the engine stop promptly while a client's connection is idle.
const serverXML = `<clickhouse>
  <users_config>users.xml</users_config>
  <poll_interval>1</poll_interval>
  <timezone>UTC</timezone>
</clickhouse>
`

// The engine boots as "default", which cannot have a password. That user may do nothing but
// listen, and the boot session takes its only slot, so nobody else can log in as it.
const usersXML = `<clickhouse>
  <profiles>
    <default><poll_interval>1</poll_interval></default>
    <boot><max_sessions_for_user>1</max_sessions_for_user></boot>
  </profiles>
  <users>
    <default>
      <password></password>
      <profile>boot</profile>
      <networks><ip>127.0.0.1</ip></networks>
      <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
    </default>
    <%[1]s>
      <password_sha256_hex>%[2]x</password_sha256_hex>
      <profile>default</profile>
      <networks><ip>127.0.0.1</ip></networks>
    </%[1]s>
  </users>
</clickhouse>
`

// writeConfiguration readies the folder for a start. ClickHouse ignores a missing configuration
// and runs with a passwordless superuser, so it is written every time.
func writeConfiguration(f folder, password string) error {
	if err := os.Remove(f.path(addressFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(
		os.WriteFile(f.path("config.xml"), []byte(serverXML), 0o600),
		os.WriteFile(f.path("users.xml"), fmt.Appendf(nil, usersXML, User, sha256.Sum256([]byte(password))), 0o600),
	)
}
