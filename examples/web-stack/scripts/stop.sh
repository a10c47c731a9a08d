#!/usr/bin/env bash
# Ends the service, if there is one, and waits until it has gone.
set -euo pipefail

home=$(ctx instance runtime_properties get home)
[[ -n $home && -s $home/pid ]] || exit 0
pid=$(<"$home/pid")
while [[ /proc/$pid/cwd -ef $home ]]; do
  kill "$pid" 2>/dev/null || true
  sleep 0.05
done
