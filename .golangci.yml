version: "2"
linters:
  default: standard
  enable: [errorlint, nilerr, unconvert, usetesting]
formatters:
  enable: [gofmt]
run:
  build-tags: [duckdb_use_static_lib] # adds cmd/extension
