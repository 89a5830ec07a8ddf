package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
)

func (c doctorCommand) checkProxy(ctx context.Context) (string, error) {
	proxy, err := egress.ParseProxy(c.Browser.Proxy, c.Browser.NoProxy)
	if err != nil {
		return "", err
	}
	if proxy == nil {
		for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"} {
			if os.Getenv(name) != "" {
				return fmt.Sprintf("none: sites are reached directly, although %s is set. If that proxy is the only way out, set RAM_PROXY too", name), nil
			}
		}
		return "none: sites are reached directly", nil
	}
	if err := proxy.Check(ctx); err != nil {
		return "", fmt.Errorf("%s: %w; check RAM_PROXY", proxy, err)
	}
	if len(c.Browser.NoProxy) > 0 {
		return fmt.Sprintf("%s answers, and carries all but %s", proxy, strings.Join(c.Browser.NoProxy, ", ")), nil
	}
	return proxy.String() + " answers", nil
}
