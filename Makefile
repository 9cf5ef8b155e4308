# Targets that run other programs than Go install them with micromamba, which must be on PATH.
.PHONY: build test lint e2e bench fuzz schemas fixtures follow docs completions release-snapshot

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

bench:
	go test ./internal/code/eval -run '^$$' -bench Evaluate -benchtime 5x
	go run ./tools/bench

FUZZTIME ?= 30s
fuzz:
	@set -e; grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' internal | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME); \
	done

schemas:
	go run ./tools/schemadump internal/types/schema/data

fixtures:
	go run ./tools/fixtures $(if $(PROVIDER),-provider $(PROVIDER))
	go test -tags e2e -count=1 ./e2e -run 'TestGeneratedCode|TestThePageInLight|TestWritePlanFixtures' -update

follow:
	go run ./tools/schemadump -release $(RELEASE) -provider $(PROVIDER) internal/types/schema/data
	go run ./tools/fixtures -provider $(PROVIDER)

docs:
	go test ./docs -update

completions:
	mkdir -p bin/completions
	set -e; for shell in bash zsh fish powershell; do go run ./cmd/driftscan completion $$shell > bin/completions/driftscan.$$shell; done

# Builds every archive into dist/, then tries this machine's outside the checkout.
release-snapshot:
	bin=$$(go run ./tools/install goreleaser=2.11.2) && "$$bin/goreleaser" release --snapshot --clean
	folder=$$(mktemp -d) && tar -xzf dist/driftscan_*_$$(go env GOOS)_$$(go env GOARCH).tar.gz -C "$$folder" && \
		scripts/try-archive.sh "$$folder" && rm -r "$$folder"
