#!/bin/sh
# Runs Jazzer on each reader of stored or imported bytes, and stops at the first finding.
#   ./fuzz.sh [SECONDS]   for each of the 13 targets; default 180.
set -eu
cd "$(dirname "$0")"
seconds=${1:-180}

./mvnw -B -q -Pfuzz -pl archiver-seatunnel -am package -DskipTests
corpus=$PWD/archiver-core/target/corpus
fixtures=$PWD/archiver-core/src/test/fixtures

# The readers refuse nearly all random input, so they start from real objects.
seed() {
  mkdir -p "$corpus/$1"
  find "$fixtures"/*/archive/"$2" -name '*.zst' -exec zstd -dqf --output-dir-flat "$corpus/$1" {} +
}
seed_as_stored() {
  mkdir -p "$corpus/$1"
  find "$fixtures" -type f -path "$2" -exec cp {} "$corpus/$1" \;
}
# These targets put one object into a whole archive, so an input starts with its key.
seed_with_keys() (
  folder=$corpus/$1
  shift
  mkdir -p "$folder"
  for release in 0.2.0 0.3.0; do
    cd "$fixtures/release-$release/archive"
    for part; do [ ! -e "$part" ] || find "$part" -type f; done | while read -r key; do
      { echo "$key" && { [ ! -s "$key" ] || zstd -dcf "$key"; }; } > "$folder/$release-${key##*/}"
    done
  done
)
seed format.Snapshot jobs
seed index.Segment index
mkdir -p "$corpus/index.Cursor"
(cd "$fixtures/format-1/archive" && find index -type f | head -n 1 | tr -d '\n') > "$corpus/index.Cursor/name"
seed index.News news
seed_as_stored index.Columns '*.parquet'
seed_as_stored delivery.outbox.Spool '*.batch'
seed_as_stored notify.Notify '*/notify/turns/*'
find "$fixtures"/*/spool/notifications -type f ! -name lock | while read -r file; do
  LC_ALL=C grep -ao '{"notification".*}' "$file" > "$corpus/notify.Notify/${file##*/}"
done
seed_with_keys archive.Seal seals journal erased sealed.json
seed_with_keys archive.OpenRun open
seed_with_keys archive.Hold holds mutes notify stand-ins overdue archive.json

# Jazzer would otherwise spend a target's first minute on hooking into every library.
watched='dev.zetaarchiver.**:com.fasterxml.jackson.core.**:org.apache.parquet.**'

# A module's src/test/fuzz has further seeds, and the findings, which FuzzInputsTest also runs.
fuzz() (
  cd "$1"
  shift
  core=../archiver-core/target
  for target; do
    mkdir -p "$corpus/$target"
    [ ! -d "src/test/fuzz/$target" ] || cp "src/test/fuzz/$target"/* "$corpus/$target"
    "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx256m \
      -cp "target/classes:target/test-classes:$core/classes:../archiver-rest/target/classes:$(cat "$core/fuzz.classpath")" \
      com.code_intelligence.jazzer.Jazzer --target_class="dev.zetaarchiver.internal.${target}FuzzTarget" \
      --instrumentation_includes="$watched" --custom_hook_includes="$watched" \
      --reproducer_path=target -artifact_prefix=target/ \
      -max_total_time="$seconds" -max_len=65536 "$corpus/$target"
  done
)
fuzz archiver-core format.Snapshot index.Segment index.Cursor index.Columns index.News \
  archive.Seal archive.OpenRun archive.Hold delivery.outbox.Spool notify.Notify
fuzz archiver-seatunnel cluster.Message feature.streams.Positions

JAZZER_FUZZ=1 ./mvnw -B -pl archiver-cli -am test -Dtest=JobReaderFuzzTest \
  -Djazzer.max_duration="${seconds}s" -Dsurefire.failIfNoSpecifiedTests=false
