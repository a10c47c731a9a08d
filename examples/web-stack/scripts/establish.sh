#!/usr/bin/env bash
# Tells the source where the target listens.
set -euo pipefail

cd "$(ctx source instance runtime_properties home)"
peer=$(ctx target instance id)
ctx target instance runtime_properties url >"$peer.new"
mv "$peer.new" "peers/$peer"
