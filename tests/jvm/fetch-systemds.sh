#!/bin/sh
# Unpacks SystemDS into tests/jvm/target, once, and prints the path of SystemDS.jar.
# Maven Central has no 3.4.0, so the jars come from the makers' wheel on PyPI.
set -eu

version=3.4.0
sha256=c0b699ffd5e92028bdbd68cc141d9170964ac4543d478553545c66430b51c341
target="$(cd "$(dirname "$0")" && pwd)/target"

if [ ! -f "$target/systemds/SystemDS.jar" ]; then
    mkdir -p "$target"
    scratch=$(mktemp -d "$target/download.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    echo "systemds==$version --hash=sha256:$sha256" >"$scratch/requirements.txt"
    python3 -m pip download --quiet --no-deps -r "$scratch/requirements.txt" -d "$scratch" >&2
    python3 -m zipfile -e "$scratch"/systemds-*.whl "$scratch"
    # One rename, so nobody sees half the jars. It fails harmlessly if another run was first.
    mv "$scratch/systemds" "$target" || test -f "$target/systemds/SystemDS.jar"
fi
echo "$target/systemds/SystemDS.jar"
