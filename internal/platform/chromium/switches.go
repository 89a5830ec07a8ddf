package chromium

import "strings"

// switches are Chromium's command line. It gets no profile folder, so nothing
// that a session stores reaches the disk.
func switches(sandbox bool) []string {
	all := []string{
		"--headless", "--remote-debugging-pipe", "--no-startup-window", "--site-per-process",

		// Nothing leaves but through a session's proxy, which UDP would pass by.
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-breakpad", "--metrics-recording-only", "--disable-client-side-phishing-detection",
		"--disable-field-trial-config",

		// Nobody is there to answer the browser's own questions.
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--disable-hang-monitor",
		"--disable-popup-blocking", "--password-store=basic", "--use-mock-keychain", "--mute-audio",
		"--disable-extensions", "--disable-default-apps", "--disable-component-extensions-with-background-pages",

		// Every tab runs as if it were in front, under a mouse, and takes input at once.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
		"--allow-pre-commit-input", "--disable-ipc-flooding-protection", "--disable-smooth-scrolling",
		"--disable-back-forward-cache",

		// Servers have no GPU, and containers little shared memory. WebGL still works.
		"--disable-gpu-compositing", "--enable-unsafe-swiftshader", "--disable-dev-shm-usage",
		"--hide-scrollbars", "--force-color-profile=srgb",

		// A network service of its own would be started again after a crash, and would then have no session's proxy.
		"--enable-features=CDPScreenshotNewSurface,NetworkServiceInProcess2",

		"--disable-features=" + strings.Join([]string{
			// It holds a page's reaction to a click back until the next paint.
			"DeferRendererTasksAfterInput",
			// A spare process belongs to one context, so with several it is started and thrown away at each navigation.
			"SpareRendererForSitePerProcess",
			// It makes a new frame for each document, and hands it every DevTools session again.
			"RenderDocument",
			// These call Google.
			"AimEnabled", "NetworkTimeServiceQuerying", "OptimizationHints", "Translate", "MediaRouter", "DialMediaRouteProvider",
			// Playwright depends on the older behaviour.
			"AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding",
			"ThirdPartyStoragePartitioning", "BlockOriginHeaderModificationOnRedirect", "AvoidCorsURLLoaderRestartOnRedirect",
		}, ","),
	}
	if !sandbox {
		all = append(all, "--no-sandbox")
	}
	return all
}
