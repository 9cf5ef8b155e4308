# Every target but build, test, fuzz and docs needs micromamba on PATH, and installs what else it needs.
.PHONY: build test lint e2e fuzz schemas fixtures docs

build:
	go build -o bin/driftscan ./cmd/driftscan

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet -tags e2e ./...
	bin=$$(go run ./tools/install golangci-lint=2.12.2) && "$$bin/golangci-lint" run

e2e:
	go test -tags e2e -count=1 -timeout 30m ./e2e

FUZZTIME ?= 30s
fuzz:
	@set -e; grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' internal | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME); \
	done

schemas:
	go run ./tools/schemadump internal/schema/data

fixtures:
	go test -tags e2e -count=1 ./e2e -run TestGeneratedCode -update

docs:
	go test ./docs -update
