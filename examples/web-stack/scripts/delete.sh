#!/usr/bin/env bash
# Removes the instance's folder, if it ever had one.
set -euo pipefail

home=$(ctx instance runtime_properties get home)
[[ -z $home ]] || rm -rf "$home"
