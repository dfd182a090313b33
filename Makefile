# One set of flags for building, testing and vetting, so that all share Go's cache.
export CGO_ENABLED = 0
GO_FLAGS = -trimpath -tags nodynamic,rig
PREFIX ?= $(HOME)/.local
# zsh and sh leave the ~ of PREFIX=~/opt as it is.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
FUZZTIME ?= 20s

.PHONY: build demo test test-deps test-kernel test-wine lint fuzz bench docs weights dist install uninstall

build:
	go build -trimpath -tags nodynamic -ldflags '-s -w' -o bin/glovebox ./cmd/glovebox

demo: build
	go run $(GO_FLAGS) ./integration/demo bin/glovebox

# Integration tests depend on a binary that Go's test cache does not see, hence -count=1.
test: test-deps
	go test $(GO_FLAGS) -count=1 -timeout 12m ./...

test-deps:
	@sh .ci/deps

test-kernel:
	bash .ci/kernel

test-wine:
	bash .ci/wine

lint:
	GOFLAGS=-trimpath golangci-lint run --timeout 10m ./...
	for os in linux darwin windows; do GOOS=$$os go vet $(GO_FLAGS) ./... || exit 1; done

fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9]*' . | while IFS=: read -r file name; do \
		echo "$$file $${name#func }"; \
		go test $(GO_FLAGS) -run '^$$' -fuzz "^$${name#func }$$" -fuzztime $(FUZZTIME) "$$(dirname "$$file")" || exit 1; \
	done

# Needs what the tests use, and ghostscript, openssl and GNU time; CI=1 makes a row that lacks one say so.
# ROWS picks rows by a pattern; SCALE=10 enlarges the inputs.
bench: test-deps
	test -d integration/bench/testdata/node_modules || npm ci --prefix integration/bench/testdata --ignore-scripts --no-audit --no-fund
	CI=1 go test $(GO_FLAGS) -run '^$$' -bench 'Peers/($(ROWS))' -benchtime 1x -timeout 0 ./integration/bench | grep -v 'ns/op'

docs:
	go run $(GO_FLAGS) ./cmd/internal/reference

weights:
	go test $(GO_FLAGS) -count=1 -run TestWeightsAreFresh ./tools/catalog -update

dist:
	go run $(GO_FLAGS) ./cmd/internal/dist $(TARGETS)

install: build
	mkdir -p '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/glovebox '$(DESTDIR)$(PREFIX)/bin/glovebox'

uninstall:
	rm -f '$(DESTDIR)$(PREFIX)/bin/glovebox'
