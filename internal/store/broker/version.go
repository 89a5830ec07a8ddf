package broker

import "fmt"

// The first release of NATS with atomic batches.
const oldestMajor, oldestMinor = 2, 12

// checkVersion refuses a server without atomic batches. It ignores their headers, and so acknowledges a batch whose guard is wrong.
func checkVersion(version, address string) error {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // one that cannot be read counts as too old
	if major > oldestMajor || (major == oldestMajor && minor >= oldestMinor) {
		return nil
	}
	return fmt.Errorf("the NATS server at %s is version %q, and ramtrail needs %d.%d or later for atomic batches; upgrade every server of RAM_NATS_URL",
		address, version, oldestMajor, oldestMinor)
}
