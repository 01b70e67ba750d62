VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LOGS    ?= lab/recordings/story-stuck-in-accepted
PREFIX  ?= /usr/local
KAFKA_PORT ?= 9092
LISTEN  ?= 127.0.0.1:9480
CACHE   := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/yarnscope

GOLANGCI_VERSION := 2.12.2
GOLANGCI_HOME    := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)
GOLANGCI         := $(GOLANGCI_HOME)/bin/golangci-lint
# The linters and the tests compile with the same flags, so that each package is compiled once for all of them.
CHECK_FLAGS      := -race -gcflags=all=-dwarf=false
# Packages whose tests mostly wait, for a broker or an RM, start first so that the others fill the time.
SLOWEST_FIRST    := ./e2e ./lab ./internal/pipeline ./cmd/yarnscope
# Packages whose tests are about the engine, Java or a browser. In the others, -short skips those that need the engine.
NEED_MORE        := e2e|lab|deploy|internal/engine|internal/serve/web

.PHONY: help build run install dist demo test race unit lint vet golangci kafka soak oldest units lab bench clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-8s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/yarnscope, and fetch its engine if needed
	@library=$$(scripts/engine.sh) && GOGC=400 CGO_ENABLED=0 go build -trimpath -o bin/yarnscope \
		-ldflags "-X main.version=$(VERSION) -X 'yarnscope/internal/engine.builtWith=$$library'" ./cmd/yarnscope

run: build ## Diagnose LOGS, by default a bundled example
	@bin/yarnscope diagnose $(LOGS)

install: ## Install the program, its engine and its manual under PREFIX
	@scripts/install.sh $(VERSION) '$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))'

dist: ## Write a tarball and a Debian package to dist, and the same without the engine to dist/agent
	@scripts/dist.sh $(VERSION)

demo: build ## Replay five stories through agents, real Kafka and serve, and show them at LISTEN
	@CGO_ENABLED=0 go build -trimpath -o bin/demo ./demo
	@exec bin/demo -listen $(LISTEN)

# go vet compiles what the other two need. The linter then has the time in which the tests wait.
test: build vet ## Run the linters, and every test with the race detector
	@$(MAKE) --no-print-directory -j 2 race golangci

race:
	@command -v java >/dev/null && command -v mvn >/dev/null || \
		echo "Java or Maven is missing: Kafka is played by franz-go's kfake, and tests that need the real broker are skipped"
	@scripts/kdc.sh >/dev/null || echo "There is no KDC: the tests of Kerberos are skipped"
	@test -d ../shared || echo "There is no ../shared beside this checkout: tests that read its real logs are skipped"
	GOGC=400 go test $(CHECK_FLAGS) -vet=off -timeout 9m -p 3 -parallel 4 $(SLOWEST_FIRST) ./...

unit: ## Run the tests that need no engine, Java or browser
	CGO_ENABLED=0 go test -trimpath -short -vet=off $$(go list ./... | grep -vE '^yarnscope/($(NEED_MORE))$$')

lint: vet golangci ## Run go vet and golangci-lint

vet:
	GOGC=400 go vet $(CHECK_FLAGS) ./...

golangci: $(GOLANGCI)
	GOGC=400 GOFLAGS='$(GOFLAGS) $(CHECK_FLAGS)' nice $(GOLANGCI) run ./...

# conda-forge's build saves minutes of compiling.
$(GOLANGCI):
	command -v micromamba >/dev/null && micromamba create -qy -p $(GOLANGCI_HOME) -c conda-forge golangci-lint=$(GOLANGCI_VERSION) || \
		GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

kafka: ## Run an empty Apache Kafka on 127.0.0.1:KAFKA_PORT in the foreground
	@exec scripts/kafka/run.sh $(KAFKA_PORT)

soak: build ## Run the long tests of the live pipeline: faults, outages, Kerberos and other shippers (about half an hour)
	go test -count 1 -timeout 90m -parallel 4 -v -run 'Faults|Outage|Kerberos|RealShippers' ./e2e -soak

oldest: build ## Run the tests that use a store on the oldest ClickHouse that is supported (needs pip)
	scripts/oldest/run.sh

units: dist ## Run the systemd units from the packages, in a container made of the Debian system at ROOT (needs root)
	scripts/units/run.sh '$(ROOT)'

lab: build ## Run every scenario, the random comparison and the generated days on real ResourceManagers (about an hour)
	go test -count 1 -timeout 120m -parallel 6 -v -run 'Live|Random|Spark|Days' ./lab -live $(LAB)

bench: build ## Measure beside grok, lnav and rsyslog (about an hour and 35 GB of disk; BENCH='-only diagnose' for one)
	CGO_ENABLED=0 go run ./bench $(BENCH)

clean: ## Remove what was built
	rm -rf bin dist
