NODE_TOOLS := .cache/lint/node_modules

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

# The same settings as a release, so that builds, tests and releases share one build cache.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath
# Property tests get the same cases each time. A plain `go test` may draw others.
export RAPID_SEED ?= 1
# The linter's cache holds absolute paths, so one that is shared would replay another checkout's findings here.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint

# The compiler and the linters are quicker when they collect garbage less often.
setup lint-go: export GOGC := 300

.PHONY: build demo quick test test-command test-packages race setup lint lint-go lint-js bench dist

build:
	go build -ldflags "-X main.version=$(VERSION)" -o retrial ./cmd/retrial

demo: build
	@.ci/setup demo
	./retrial demo

# The command's tests take as long as all the others, so the two run side by side. lint has run go vet already.
test: setup lint
	$(MAKE) -j2 -k test-command test-packages

test-command:
	go test -vet=off -timeout 20m ./cmd/retrial

test-packages:
	go test -vet=off -p 1 -timeout 20m $$(go list ./... | grep -vx retrial/cmd/retrial)
	$(MAKE) race

# Everything that needs no browser. Run `make setup` once before.
quick:
	go test -vet=off -short ./...

# The packages whose tests run goroutines side by side. Only the race detector needs cgo.
CONCURRENT := ./evidence ./evidence/mask ./evidence/report ./healing $(addprefix ./runner/internal/,attempt browsers steps trial webserver)
race:
	CGO_ENABLED=1 go test -vet=off -race -short $(CONCURRENT)
	CGO_ENABLED=1 go test -vet=off -race -run 'TestHealing|TestARetryHonours' ./runner/bridge

setup:
	@.ci/setup test

lint: lint-go lint-js

lint-go:
	go vet ./...
	.cache/bin/golangci-lint run

# Each folder of scripts has a jsconfig.json that says where they run: in a page or in Node.
lint-js:
	$(NODE_TOOLS)/.bin/oxlint --deny-warnings
	find cmd evidence runner specs -name jsconfig.json | while read -r config; do \
		$(NODE_TOOLS)/.bin/tsc -p "$$config" --checkJs --strict --noEmit --typeRoots $(NODE_TOOLS)/@types || exit 1; \
	done

# Run it on an idle machine. docs/performance.md has the command for each figure alone.
BENCH := go test -p 1 -timeout 2h -run '^$$'
bench:
	@.ci/setup bench
	$(BENCH) -bench Versus -benchtime 9x ./cmd/retrial
	$(BENCH) -bench 'Verdicts|Diagnoses|Scale|Soak|RecordedSpecs|SteadyScreenshot' -benchtime 1x ./cmd/retrial
	$(BENCH) -bench Upgrades -benchtime 1x ./runner/internal/heal
	$(BENCH) -bench 'Heal|Snapshot' -benchtime 3x ./runner/internal/heal
	$(BENCH) -bench . -benchtime 3x ./runner/bridge ./evidence/history ./evidence/locker

dist:
	rm -rf dist
	go run ./cmd/internal/dist -version $(VERSION)
