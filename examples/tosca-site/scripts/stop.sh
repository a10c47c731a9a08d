#!/bin/bash
set -eu
if grep -qs http.server "/proc/$PID/cmdline"; then kill "$PID"; fi
rm -f "$ROOT/../$INSTANCE.log"
