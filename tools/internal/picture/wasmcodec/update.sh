#!/bin/sh
# Copies the WebAssembly builds and their licences from the Go modules that publish them.
# `go mod download` checks each module against the Go checksum database.
set -eu
cd "$(dirname "$0")"
fetch() {
	lib=$(cd / && go mod download -json "github.com/gen2brain/$2" | sed -n 's/^\t"Dir": "\(.*\)",$/\1/p')/lib
	install -m 644 "$lib"/*.wasm.gz "$lib"/LICENSE.* "$lib"/../LICENSE "$1"
}
fetch webp webp@v0.5.5
fetch avif avif@v0.4.4
fetch heif heic@v0.4.5
