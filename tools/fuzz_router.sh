#!/usr/bin/env bash
# usage: tools/fuzz_router.sh [SECONDS] [LIBFUZZER_OPTION]...
# Builds the router's fuzz target and runs it. What it learns is kept in build/fuzz/corpus/router.
# An input that fails is saved in build/fuzz/findings: build/debug/bin/fuzz_router FILE repeats it.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
seconds=${1:-60}
corpus=$root/build/fuzz/corpus/router
findings=$root/build/fuzz/findings

cmake -S "$root" --preset debug --log-level=WARNING >/dev/null
cmake --build "$root/build/debug" -j "${TUTTI_JOBS:-$(nproc)}" --target fuzz_router

# Every change is flushed, which costs nothing in memory.
TMPDIR=$(mktemp -d -p /dev/shm)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT

mkdir -p "$corpus" "$findings"
cp "$root/tests/fuzz/seeds/router"/* "$corpus"
/usr/bin/python3 "$root/tests/fuzz/router/seeds.py" "$corpus" "$TMPDIR/words.dict"
"$root/build/debug/bin/fuzz_router" -max_total_time="$seconds" -max_len=2048 -timeout=60 \
  -dict="$TMPDIR/words.dict" -artifact_prefix="$findings/router-" \
  -verbosity=0 -print_funcs=0 -print_final_stats=1 "$corpus" "${@:2}"
echo "router: nothing found in $seconds s"
