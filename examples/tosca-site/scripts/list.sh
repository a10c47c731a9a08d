#!/bin/bash
# Runs once for each web server, also for one that a scaling adds.
set -eu
grep -qsxF "$URL" "$FILE" || echo "$URL" >>"$FILE"
