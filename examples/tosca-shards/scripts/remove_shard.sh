#!/bin/bash
[[ -z ${file?} ]] || rm -f "$file" "$file".*
