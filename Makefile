# make builds bin/lamella, its DuckDB extension and lib/lamella; make GPU=1 does so with the CUDA build of onnxruntime.
MODULE := github.com/lamella-sql/lamella
FLAVOUR := $(if $(filter 1,$(GPU)),gpu,cpu)
RUNTIME := .build/onnxruntime-$(FLAVOUR)
TOKENIZERS := .build/libtokenizers.a
LDFLAGS_GO = -s -w -X "$(MODULE)/models.builtHome=$(LAMELLA_HOME)"
# The release in go.mod, pyproject.toml and native/duckdb-headers.sh.
DUCKDB := v2.0.1
PYTHON ?= python3
DATA ?= ../shared/data

export CGO_ENABLED := 1
export GOFLAGS += -trimpath
export LAMELLA_HOME := $(CURDIR)/lib/lamella

.PHONY: build tools home bin/lamella bin/lamella.duckdb_extension generated stage dist tarball demo test test-all fuzz lint reference bench bench-gpu
# The first link builds the index of HPO's vectors, unless lib/lamella has it.
build: bin/lamella bin/lamella.duckdb_extension
	bin/lamella query "SELECT hpo_normalize('seizure')" > /dev/null

tools:
	@native/check-tools.sh

$(TOKENIZERS): | tools
	go mod download github.com/daulet/tokenizers
	ln -sfn "$$(go list -m -f '{{.Dir}}' github.com/daulet/tokenizers)/crates/tokenizers/src" native/tokenizers/src
	cargo build --release --locked --manifest-path native/tokenizers/Cargo.toml --target-dir .build/cargo
	cp .build/cargo/release/libtokenizers.a $@

$(RUNTIME): | tools
	native/onnxruntime.sh $(FLAVOUR) $@

home: $(RUNTIME)
	@mkdir -p lib/lamella && rm -f lib/lamella/*onnxruntime* && ln $(RUNTIME)/* lib/lamella/
	@ln -sfn ../../models/builtin lib/lamella/models

bin/lamella: home $(TOKENIZERS)
	go build -ldflags '$(LDFLAGS_GO)' -o $@ ./cmd/lamella

.build/duckdb: native/duckdb-headers.sh | tools
	native/duckdb-headers.sh $@

generated: .build/duckdb $(TOKENIZERS)
	go run ./cmd/extension/generate .build/duckdb .build/extension

bin/lamella.duckdb_extension: home generated
	$(CC) -shared -fPIC -O1 -fvisibility=hidden -I .build/duckdb -I .build/extension -o .build/extension/macros.so cmd/extension/macros/macros.c
	native/extension-footer.sh .build/extension/macros.so lib/lamella/lamella_macros.duckdb_extension C_STRUCT_UNSTABLE $(DUCKDB)
	go build -buildmode c-shared -tags duckdb_use_static_lib -ldflags '$(LDFLAGS_GO)' -o .build/extension/lamella.so ./cmd/extension
	@mkdir -p bin
	native/extension-footer.sh .build/extension/lamella.so $@ C_STRUCT v1.5.6

VERSION = $(shell bin/lamella --version | awk '{print $$NF}')
PLATFORM = $(shell go env GOOS)-$(shell go env GOARCH)

stage: build
	rm -rf .build/stage && mkdir -p .build/stage
	cp -RL bin lib docs README.md CHANGELOG.md LICENSE THIRD_PARTY.md .build/stage

# The wheel's build makes the stage, which the tarball holds too.
dist:
	rm -rf dist
	$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir dist .
	$(MAKE) tarball

tarball:
	rm -rf .build/lamella-$(VERSION) && mv .build/stage .build/lamella-$(VERSION)
	tar -czf dist/lamella-$(VERSION)-$(PLATFORM).tar.gz -C .build lamella-$(VERSION)

demo: build
	bin/lamella query "SELECT doc_id, mention, label, score FROM sample_abstracts(), ner(text) WHERE doc_id = 'a2' ORDER BY start"
	bin/lamella query "SELECT doc_id, subject, predicate, object, negated, score FROM sample_abstracts(), relations(text) ORDER BY doc_id, subject_start, object_start"

test: build
	go test -timeout 30m ./...
	go test -race -run TestTwoEngines .

FUZZ_TIME ?= 60s
fuzz: build
	go test -list '^Fuzz' ./... | awk '/^Fuzz/ { names[$$1] } /^ok/ { for (name in names) print $$2, name; delete names }' | \
		while read package name; do go test $$package -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) || exit; done
	go test -race -timeout 60m ./...

# The targets below need the Python packages in pyproject.toml's dependency groups.
test-all: test dist
	$(PYTHON) -m pytest

lint: generated
	golangci-lint run
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy

reference: build
	go test ./tests -run 'TestDocs$$|TestReference' -update

bench: dist
	$(PYTHON) -m bench --data $(DATA)
	$(PYTHON) -m bench.grid --data $(DATA)

# Runs the SQL tests and the benchmark on a GPU, and fails without one.
bench-gpu:
	$(MAKE) GPU=1 build
	LAMELLA_DEVICE=cuda go test -count 1 ./tests -run TestSQL
	$(PYTHON) -m bench --data $(DATA) --only gpu
