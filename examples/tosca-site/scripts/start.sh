#!/bin/bash
# Starts a web server on a free port. URL and PID are the operation's outputs.
set -eu
log=$ROOT/../$INSTANCE.log
: >"$log"
(cd / && exec python3 -u -m http.server --bind 127.0.0.1 --directory "$ROOT" 0) >"$log" 2>&1 &
export PID=$!
until URL=$(grep -om1 'http://[0-9.:]*' "$log"); do
  kill -0 "$PID"
  sleep 0.05
done
export URL
