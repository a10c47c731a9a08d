#!/usr/bin/env bash
# Tells the source to stop using the target.
set -euo pipefail

home=$(ctx source instance runtime_properties get home)
[[ -z $home ]] || rm -f "$home/peers/$(ctx target instance id)"
