PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
VERSION   ?= $(shell git describe --tags --always --dirty)
SHA256SUM  = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: dist
dist: ## Write release archives and their checksums to dist/ (PLATFORMS, VERSION)
	@test -n "$(VERSION)" || { echo "This is no git checkout: name the version, as in 'make dist VERSION=v1.0.0'." >&2; exit 1; }
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=ramtrail_$(VERSION)_$${os}_$${arch}; \
		echo "dist/$$name.tar.gz"; \
		GOOS=$$os GOARCH=$$arch $(GO) build $(FLAGS) -o dist/$$name/ramtrail \
			-ldflags '-s -w -X github.com/ramtrail/ramtrail/internal/platform/release.stamped=$(VERSION)' .; \
		cp -R LICENSE $(wildcard README.md docs) dist/$$name; \
		COPYFILE_DISABLE=1 tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(SHA256SUM) *.tar.gz > checksums.txt
