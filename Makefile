PREFIX ?= $(HOME)/.local
VERSION := $(shell sed -n 's/^  "version": "\(.*\)",$$/\1/p' plugin-loader/package.json)
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
OLDER_OPENCLAW := 2026.7.1-2
RELEASE_0.1.0 := c67a551
RELEASE_0.2.0 := e556b3e

LDFLAGS := -s -w -X kept/ledgerd/internal/cli.Version=$(VERSION)
BUILD_LEDGERD := CGO_ENABLED=0 go build -trimpath -ldflags "$(LDFLAGS)"
NPM_CI := npm ci --no-audit --no-fund
# Only checks see the pinned tools. run and install must find the user's own Node and OpenClaw.
PINNED := PATH="$(CURDIR)/.tools/conda/bin:$$PATH"
# Black-box tests depend on programs that Go's test cache cannot see, hence -count=1. `make lint` runs vet.
# With the flags of BUILD_LEDGERD, the tests compile no package a second time.
GO_TEST = $(PINNED) MAKEFLAGS= CGO_ENABLED=$(CGO) go test -trimpath -vet=off -count=1 -timeout 60m
CGO := 0
TOGETHER := --no-print-directory --keep-going -j

# These read no real clock, so it does not matter how slowly they run.
CLOCKLESS_PACKAGES = $(shell go list ./guest/... ./skills/... ./host ./ledgerd/internal/stories)
# The race detector makes the stories and the tests of sheer volume ten times slower, so it leaves those out.
RACED_PACKAGES = $(filter-out $(CLOCKLESS_PACKAGES),$(shell go list ./ledgerd/...))
VOLUME_TESTS := Thousand|45000
VOLUME_PACKAGES = $(sort $(dir $(shell grep -rlE '^func Test.*($(VOLUME_TESTS))' ./ledgerd)))
OTHER_PACKAGES = $(filter-out $(CLOCKLESS_PACKAGES) $(RACED_PACKAGES) kept/host/e2e,$(shell go list ./...))
# More gateways at a time than this starve each other on two cores.
GATEWAYS := 3

# Go knows best what is stale, so its outputs are always asked for.
.PHONY: build bin/ledgerd bin/kept-hook bin/ledgerd-race bin/guest.wasm run install dist test test-older test-runtimes test-upgrade lint demo demo-coding bench soak tools coders clean help
.PHONY: test-matrix test-setup test-gateways test-clockless test-clocked test-loader test-race test-processes test-volume

build: bin/ledgerd bin/kept-hook bin/guest.wasm plugin-loader/node_modules/.package-lock.json ## bin/ledgerd, bin/kept-hook and dist/plugin
	cd plugin-loader && npm run --silent build

bin/ledgerd:
	$(BUILD_LEDGERD) -o $@ ./ledgerd

bin/kept-hook:
	$(BUILD_LEDGERD) -o $@ ./ledgerd/hook

bin/ledgerd-race:
	CGO_ENABLED=1 go build -race -trimpath -ldflags "$(LDFLAGS)" -o $@ ./ledgerd

bin/guest.wasm:
	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o $@ ./guest

plugin-loader/node_modules/.package-lock.json: plugin-loader/package-lock.json
	cd plugin-loader && $(NPM_CI)

run: build ## start the daemon in the background, and offer to connect each program on PATH; YES=1 does not ask
	@bin/ledgerd start
	@bin/ledgerd connect all $(if $(YES),--yes)

install: prefix = $(PREFIX:~/%=$(HOME)/%)
install: build ## put ledgerd in PREFIX/bin, and offer to connect OpenClaw, Claude Code and Codex; YES=1 does not ask
	@mkdir -p "$(prefix)/bin" "$(prefix)/lib"
	@rm -rf "$(prefix)/lib/kept" && cp -R dist/plugin "$(prefix)/lib/kept"
	@ln -sf ../lib/kept/bin/ledgerd "$(prefix)/bin/ledgerd"
	@echo "Installed $(prefix)/bin/ledgerd."
	@case ":$$PATH:" in *":$(prefix)/bin:"*) ;; *) echo "Add $(prefix)/bin to your PATH." ;; esac
	@"$(prefix)/bin/ledgerd" connect all $(if $(YES),--yes)

dist: $(PLATFORMS:%=dist/kept-$(VERSION)-%.tgz) ## the plugin as an npm tarball for each of PLATFORMS

dist/kept-$(VERSION)-%.tgz: os = $(word 1,$(subst -, ,$*))
dist/kept-$(VERSION)-%.tgz: arch = $(word 2,$(subst -, ,$*))
dist/kept-$(VERSION)-%.tgz: build
	rm -rf dist/$* && cp -R dist/plugin dist/$*
	GOOS=$(os) GOARCH=$(arch) $(BUILD_LEDGERD) -o dist/$*/bin/ledgerd ./ledgerd
	GOOS=$(os) GOARCH=$(arch) $(BUILD_LEDGERD) -o dist/$*/bin/kept-hook ./ledgerd/hook
	cd dist/$* && npm pkg set 'os[0]=$(os)' 'cpu[0]=$(arch:amd64=x64)' bin.ledgerd=bin/ledgerd
	cd dist/$* && mv "$$(npm pack --silent)" ../$(@F)
	rm -rf dist/$*

# The gateways come first, since their hooks wait only 300 ms. Beside them runs only what takes their idle time.
test: test-setup ## the tests, with all their set-up; `go test -short ./...` is the quick loop
	@KEPT_BUILT=1 $(MAKE) $(TOGETHER) test-clockless test-clocked

test-gateways:
	$(GO_TEST) -parallel $(GATEWAYS) ./host/e2e

test-clockless:
	nice -n 19 env $(GO_TEST) $(CLOCKLESS_PACKAGES)

# Those after the gateways spend much of their time in waiting. They run even if a gateway's test has failed.
test-clocked:
	@$(MAKE) $(TOGETHER) test-gateways; failed=$$?; \
		$(MAKE) $(TOGETHER) test-loader test-race test-processes test-volume && exit $$failed

test-loader:
	cd plugin-loader && $(PINNED) npm test

test-race: CGO := 1
test-race:
	$(GO_TEST) -race -skip '$(VOLUME_TESTS)' $(RACED_PACKAGES)

test-processes:
	$(GO_TEST) -p 3 -parallel 4 $(OTHER_PACKAGES)

test-volume:
	$(GO_TEST) -run '$(VOLUME_TESTS)' $(VOLUME_PACKAGES)

# One call names every program, so that whatever cannot be installed is reported before any download.
test-setup:
	@.ci/tools node ntfy postgres chromium systemd-analyze gcc git perl unshare
	@$(PINNED) $(MAKE) $(TOGETHER) tools coders build bin/ledgerd-race

test-matrix: test-setup ## every test that starts a gateway or a coding agent; records its hooks again, and replays them
	KEPT_BUILT=1 $(GO_TEST) -timeout 2h -tags matrix -parallel $(GATEWAYS) ./host/e2e
	KEPT_BUILT=1 $(GO_TEST) -tags matrix -run Gateway ./host/fleet
	KEPT_BUILT=1 $(GO_TEST) -tags matrix ./host/coding
	KEPT_BUILT=1 $(GO_TEST) ./host

test-older: tools build .tools/older/node_modules/openclaw/package.json ## the main job on the oldest supported OpenClaw
	.ci/tools ntfy gcc
	KEPT_OPENCLAW="$(CURDIR)/.tools/older/node_modules/.bin/openclaw" $(GO_TEST) -v -run '^TestMainJob$$' ./host/e2e

test-runtimes: tools build .tools/runtimes/installed.json ## the main job on the embedded runtime, Codex and claude-cli
	.ci/tools ntfy
	$(GO_TEST) -v -tags runtimes -run '^TestRuntime' ./host/e2e

# OpenClaw's own installer must find the Codex harness in this cache, with the registry's records of it and its dependencies.
.tools/runtimes/installed.json: .ci/runtimes/package-lock.json | tools
	mkdir -p $(@D) && cp .ci/runtimes/.npmrc .ci/runtimes/package*.json $(@D)
	cd $(@D) && export $(PINNED) && $(NPM_CI) --cache cache && mkdir -p resolved && echo {} > resolved/package.json && \
		npm install --cache cache --prefix resolved --package-lock-only --legacy-peer-deps --ignore-scripts --no-audit @openclaw/codex@2026.9.5
	cp $< $@

test-upgrade: tools build .tools/0.1.0/dist/plugin .tools/0.2.0/dist/plugin ## upgrades from each earlier release, built from git's history
	.ci/tools ntfy postgres
	$(GO_TEST) -v -tags upgrade -parallel $(GATEWAYS) -run '^TestUpgrade' ./host/e2e

.tools/%/dist/plugin: | tools
	mkdir -p .tools/$* && git archive $(RELEASE_$*) | tar -x -C .tools/$*
	$(PINNED) $(MAKE) -C .tools/$* build

lint: ## golangci-lint, ESLint and tsc
	@.ci/tools node golangci-lint
	@$(PINNED) $(MAKE) --silent plugin-loader/node_modules/.package-lock.json
	$(PINNED) golangci-lint run ./...
	$(PINNED) GOOS=wasip1 GOARCH=wasm golangci-lint run ./guest
	cd plugin-loader && export $(PINNED) && npm run --silent lint && npm run --silent typecheck

demo: tools ## what Kept catches, in a throw-away gateway; needs no API key
	@.ci/tools ntfy
	@go run ./host/demo

demo-coding: coders ## Claude Code says that the tests pass, and is sent back; needs no OpenClaw and no API key
	@go run ./host/coding/demo

bench: tools build ## each speed and memory target beside its baseline
	.ci/tools postgres
	$(PINNED) go run ./host/bench

soak: tools build ## the long fault runs
	.ci/tools ntfy postgres gcc unshare
	KEPT_SOAK=1 $(GO_TEST) -timeout 2h -v ./host/faults/...

tools: ## install the pinned OpenClaw and MCP clients into .tools
	@.ci/tools node
	@cmp -s .ci/package-lock.json .tools/installed.json || { \
		mkdir -p .tools && cp .ci/package.json .ci/package-lock.json .tools && \
		cd .tools && $(PINNED) $(NPM_CI) && cp package-lock.json installed.json; }

coders: ## install the pinned Claude Code and Codex into .tools/coders
	@.ci/tools node
	@cmp -s .ci/coders/package-lock.json .tools/coders/installed.json || { \
		mkdir -p .tools/coders && cp .ci/coders/.npmrc .ci/coders/package*.json .tools/coders && \
		cd .tools/coders && $(PINNED) $(NPM_CI) && cp package-lock.json installed.json; }

.tools/older/node_modules/openclaw/package.json: | tools
	$(PINNED) npm install --no-audit --no-fund --prefix .tools/older openclaw@$(OLDER_OPENCLAW)

clean: ## remove what was built
	rm -rf bin dist

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile
