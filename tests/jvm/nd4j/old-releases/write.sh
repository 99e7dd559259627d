#!/bin/sh
# Rewrites tests/vectors/nd4j/0.9.1 and beta3 with those releases of ND4J. Needs Linux on x86-64.
set -eu
cd "$(dirname "$0")"
for version in 0.9.1 1.0.0-beta3; do
    folder="../../../vectors/nd4j/${version#1.0.0-}"
    rm -rf target
    mvn -B -q compile "-Dnd4j.version=$version"
    java -cp "target/classes:$(cat target/classpath.txt)" WriteOldArrays "$folder" >"$folder/values.tsv"
done
