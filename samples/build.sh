#!/bin/sh
# Usage: samples/build.sh edgeless|edged [DOXYGEN]
# Runs Doxygen on src/old and src/new, and keeps what mapdiff reads: maps, hashes, pictures, file pages
# and listings.
# The edgeless sample needs Doxygen 1.8.15 to 1.9.6, and the edged one 1.9.7 or later. Both need Graphviz.
set -eu
cd "$(dirname "$0")"
case "${1:-}" in edgeless | edged) ;; *) echo "usage: $0 edgeless|edged [DOXYGEN]" >&2 && exit 2 ;; esac
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for side in old new; do
    (cat Doxyfile && echo "OUTPUT_DIRECTORY = $scratch/$side") | (cd "src/$side" && "${2:-doxygen}" -)
    rm -rf "${1:?}/$side"
    mkdir -p "$1/$side"
    for map in "$scratch/$side"/html/*.map; do
        cp "$map" "${map%.map}.md5" "${map%.map}.png" "$1/$side"
    done
    cp "$scratch/$side"/html/*_8h.html "$scratch/$side"/html/*_8cpp.html "$scratch/$side"/html/*_source.html "$1/$side"
done
