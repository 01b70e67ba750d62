VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LOGS    ?= examples/stuck-in-accepted
CACHE   := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/yarnscope

GOLANGCI_VERSION := v2.15.0
GOLANGCI         := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

.PHONY: help build run test lint clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-8s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/yarnscope, and fetch its engine if needed
	@library=$$(scripts/engine.sh) && CGO_ENABLED=0 go build -trimpath -o bin/yarnscope \
		-ldflags "-X main.version=$(VERSION) -X 'yarnscope/internal/engine.builtWith=$$library'" ./cmd/yarnscope

run: build ## Diagnose LOGS, by default a bundled example
	@bin/yarnscope diagnose $(LOGS)

test: build lint ## Run the linters, then every test with the race detector
	go test -race -timeout 14m ./...

lint: $(GOLANGCI) ## Run go vet and golangci-lint
	go vet ./...
	$(GOLANGCI) run ./...

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

clean: ## Remove what was built
	rm -rf bin
