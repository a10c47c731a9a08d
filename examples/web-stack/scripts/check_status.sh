#!/usr/bin/env bash
# Fails when the service does not answer, which makes `heal` reinstall it.
set -euo pipefail

curl --silent --show-error --fail --noproxy '*' --max-time 10 \
  "$(ctx instance runtime_properties url)health"
