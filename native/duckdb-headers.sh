#!/bin/sh
# Usage: duckdb-headers.sh FOLDER
# Unpacks DuckDB's extension headers, which its Go bindings lack, from the crate that its makers publish.
# cargo does the download, so that its mirror and proxy settings hold.
set -eu
folder=$1 version=1.20001.0 hash=d1c27e11ec482b43f1e55c782835ec441b3f188a065bfa0d8962b1ba678711ed
cargo info --quiet "libduckdb-sys@$version" >/dev/null
set -- "${CARGO_HOME:-$HOME/.cargo}"/registry/cache/*/"libduckdb-sys-$version.crate"
python3 -c 'import hashlib, sys; sys.exit(hashlib.sha256(open(sys.argv[1], "rb").read()).hexdigest() != sys.argv[2])' "$1" $hash ||
	{ echo "$1 has the wrong checksum; remove it and run make again" >&2; exit 1; }
rm -rf "$folder" "$folder.part"
mkdir -p "$folder.part"
include=duckdb/src/include
tar -xzOf "$1" "libduckdb-sys-$version/duckdb.tar.gz" | tar -xzf - -C "$folder.part" --strip-components 3 \
	$include/duckdb.h $include/duckdb_extension.h $include/duckdb_v2.h $include/duckdb_extension_v2.h
mv "$folder.part" "$folder"
