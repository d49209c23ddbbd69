NODE_TOOLS := .cache/lint/node_modules

.PHONY: build demo test setup lint lint-go lint-js

build:
	CGO_ENABLED=0 go build -o retrial ./cmd/retrial

demo: build
	@.ci/setup demo
	./retrial demo

test: setup lint
	go test -p 1 -timeout 14m ./...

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
