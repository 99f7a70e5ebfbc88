#!/bin/sh
# Usage: samples/build.sh edgeless|edged|site [DOXYGEN]
# Runs Doxygen on two revisions in src/, and keeps what mapdiff reads: maps, hashes, pictures, file pages and listings,
# and for the site the class pages too.
# The edgeless sample needs Doxygen 1.8.15 to 1.9.6, and the others 1.9.7 or later. All need Graphviz.
set -eu
cd "$(dirname "$0")"
case "${1:-}" in
edgeless | edged) sides="old:old new:new" ;;
site) sides="old:new new:next" ;;
*) echo "usage: $0 edgeless|edged|site [DOXYGEN]" >&2 && exit 2 ;;
esac
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for pair in $sides; do
    side=${pair%:*} html=$scratch/${pair%:*}/html
    (cat Doxyfile && echo "OUTPUT_DIRECTORY = $scratch/$side") | (cd "src/${pair#*:}" && "${2:-doxygen}" -)
    rm -rf "${1:?}/$side"
    mkdir -p "$1/$side"
    for map in "$html"/*.map; do
        cp "$map" "${map%.map}.md5" "${map%.map}.png" "$1/$side"
    done
    cp "$html"/*_8h.html "$html"/*_8cpp.html "$html"/*_source.html "$1/$side"
    [ "$1" != site ] || cp "$html"/class[A-Z]*.html "$html"/struct*.html "$1/$side"
done
