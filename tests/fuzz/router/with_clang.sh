#!/bin/sh
# usage: with_clang.sh COMPILER ARGUMENT...
# Runs a compile or a link of an ordinary build with clang instead, under libFuzzer and sanitizers.
shift
exec clang++ "$@" -O0 -Wno-error -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function \
  -fno-sanitize-recover=all
