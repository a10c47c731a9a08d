#!/bin/bash
set -eu
[[ ! -f $FILE ]] || sed -i "\|^$URL\$|d" "$FILE"
