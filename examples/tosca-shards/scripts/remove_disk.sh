#!/bin/bash
rm -f "${path:?}/lock"
[[ ! -d $path ]] || rmdir "$path"
