#!/usr/bin/env bash
# Starts the service unless an earlier attempt did, and asks for another attempt until it is ready.
set -euo pipefail

cd "$(ctx instance runtime_properties home)"

# A process id can be reused; the process is ours only if it runs in this folder.
is_running() { [[ -s pid && /proc/$(<pid)/cwd -ef . ]]; }

if ! is_running; then
  rm -f url
  python3 services.py "$(ctx node properties role)" "$(ctx -j node properties port)" >log 2>&1 &
  echo $! >pid
fi
until [[ -s url ]]; do
  is_running || ctx abort_operation "the service ended: $(tail -n 1 log)"
  sleep 0.05
done
ctx instance runtime_properties pid "@$(<pid)"
ctx instance runtime_properties url "$(<url)"

curl --silent --fail --noproxy '*' --max-time 10 "$(<url)health" >/dev/null ||
  ctx retry_operation "the service is not ready yet"
echo "listening on $(<url)"
