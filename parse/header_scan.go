package parse

import "strings"

var inLogger = func() (set [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$") {
		set[c] = true
	}
	return set
}()

// scanDaemonHeader reads the commonest case of the first built-in layout, which opens nearly every line of a busy RM's log,
// four times as fast as the matcher. It declines any other. A test holds it to grok's answers.
func scanDaemonHeader(text string) (h header, found bool) {
	const stamp, level = "0000-00-00 00:00:00,000", " INFO "
	const start = len(stamp) + len(level)
	if len(text) <= start || text[len(stamp):start] != level {
		return h, false
	}
	for i, c := range []byte(text[:len(stamp)]) {
		if c != stamp[i] && (stamp[i] != '0' || c-'0' > 9) {
			return h, false
		}
	}
	end := len(text) - len(strings.TrimPrefix(text[start:], "org.apache.hadoop.yarn.server.resourcemanager."))
	for end < len(text) && inLogger[text[end]] {
		end++
	}
	rest := text[end:]
	if strings.HasPrefix(rest, " (") { // EMR names the thread
		closed := strings.IndexByte(rest, ')')
		if closed < 0 || strings.IndexByte(rest[2:closed], '(') >= 0 {
			return h, false
		}
		rest = rest[closed+1:]
	}
	message, found := strings.CutPrefix(rest, ": ")
	return header{timestamp: text[:len(stamp)], logger: text[start:end], message: message}, found && end > start && len(text)-len(message) <= maxHeaderBytes
}
