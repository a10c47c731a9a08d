#!/usr/bin/env bash
# Gives the instance a folder, with the program in it.
set -euo pipefail

home="$(ctx plugin workdir)/$(ctx instance id)"
ctx instance runtime_properties home "$home"
mkdir -p "$home/peers"
ctx download_resource services.py "$home/services.py" >/dev/null
