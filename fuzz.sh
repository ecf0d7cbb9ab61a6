#!/bin/sh
# Runs Jazzer on the snapshot, index, cursor and import readers, and stops at the first finding.
#   ./fuzz.sh [SECONDS]   for each of the first three; default 180. The import reader gets 180.
set -eu
cd "$(dirname "$0")"

./mvnw -B -q -Pfuzz -pl archiver-core -am package -DskipTests
work=$PWD/archiver-core/target
fixture=archiver-core/src/test/fixtures/format-1/archive

# The readers refuse nearly all random input, so they start from real objects.
seed() {
  mkdir -p "$work/corpus/$1"
  find "$fixture/$2" -name '*.zst' -exec zstd -dqf --output-dir-flat "$work/corpus/$1" {} +
}
seed format.Snapshot jobs
seed index.Segment index
mkdir -p "$work/corpus/index.Cursor"
(cd "$fixture" && find index -type f | head -n 1 | tr -d '\n') > "$work/corpus/index.Cursor/name"

for target in format.Snapshot index.Segment index.Cursor; do
  (cd "$work" && "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx256m \
    -cp "classes:test-classes:$(cat fuzz.classpath)" com.code_intelligence.jazzer.Jazzer \
    --target_class="dev.zetaarchiver.internal.${target}FuzzTarget" \
    --instrumentation_includes='dev.zetaarchiver.**:com.fasterxml.**' \
    -max_total_time="${1:-180}" -max_len=16384 "corpus/$target")
done

JAZZER_FUZZ=1 ./mvnw -B -pl archiver-cli -am test -Dtest=JobReaderFuzzTest \
  -Dsurefire.failIfNoSpecifiedTests=false
