#!/bin/sh
# Usage: extension-footer.sh LIBRARY EXTENSION ABI VERSION
# Makes a shared library a DuckDB extension: eight fields of 32 bytes, last first, then an empty signature.
set -eu
field() { printf %s "$1"; head -c $((32 - ${#1})) /dev/zero; }
{
	cat "$1"
	for value in "" "" "" "$3" "" "$4" "$(go env GOOS | sed s/darwin/osx/)_$(go env GOARCH)" 4; do field "$value"; done
	head -c 256 /dev/zero
} >"$2.part"
mv "$2.part" "$2"
