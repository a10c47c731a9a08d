#!/usr/bin/env bash
# usage: tools/fuzz.sh [SECONDS] [yaml|dsl|tosca|archive|router|all] [SEED_FOLDER | FUZZER_OPTION]...
# Builds the fuzz targets and runs each for SECONDS. What they learn is kept in build/fuzz/corpus.
# An input that fails is saved in build/fuzz/findings: build/fuzz/bin/fuzz_TARGET FILE repeats it.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
build=$root/build/fuzz
seconds=${1:-60}
targets=("${2:-all}")
if [[ ! $seconds =~ ^[1-9][0-9]*$ || ! ${targets[0]} =~ ^(yaml|dsl|tosca|archive|router|all)$ ]]; then
  sed -n '2s/^# //p' "$0" >&2
  exit 2
fi
[[ ! ${targets[0]} =~ router|all ]] || "$root/tools/fuzz_router.sh" "$seconds" "${@:3}"
[[ ${targets[0]} != router ]] || exit 0
[[ ${targets[0]} != all ]] || targets=(yaml dsl tosca archive)

# A target that crashes cannot remove its own scratch folder.
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT

# make_archives FOLDER: one small tree, with each kind of entry, in each format.
make_archives() (
  cd "$TMPDIR"
  mkdir -p top/scripts
  echo 'a: 1' >top/blueprint.yaml
  ln top/blueprint.yaml top/scripts/créé.yaml
  ln -s ../blueprint.yaml top/scripts/link
  tar -cf "$1/gnu.tar" -b 1 --format=gnu top
  tar -cf "$1/pax.tar" -b 1 --format=pax -C top scripts blueprint.yaml
  tar -czf "$1/seed.tar.gz" top
  tar -cjf "$1/seed.tar.bz2" top
  /usr/bin/python3 -m zipfile -c "$1/seed.zip" top
)

cmake -S "$root" --preset fuzz --log-level=WARNING >/dev/null
cmake --build "$build" -j "${TUTTI_JOBS:-$(nproc)}" --target "${targets[@]/#/fuzz_}"

for target in "${targets[@]}"; do
  corpus=$build/corpus/$target
  mkdir -p "$corpus" "$build/findings"
  if [[ $target == archive ]]; then
    make_archives "$corpus"
  else
    cp "$root/tests/fuzz/seeds/$target"/* "$corpus"
  fi
  "$build/bin/fuzz_$target" -max_total_time="$seconds" -max_len=8192 -timeout=60 \
    -dict="$root/tests/fuzz/words.dict" -artifact_prefix="$build/findings/$target-" \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 "$corpus" "${@:3}"
  echo "$target: nothing found in $seconds s"
done
