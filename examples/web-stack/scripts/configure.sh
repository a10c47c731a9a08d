#!/usr/bin/env bash
# Sets the greeting. A running server shows it from its next request on.
set -euo pipefail

cd "$(ctx instance runtime_properties home)"
ctx node properties greeting >greeting.new
mv greeting.new greeting
