# shellcheck shell=sh disable=SC2154,SC2317
# The ctx command of a remote host. Tutti puts `#!`, `folder` and `mark` before this text. It sends
# its arguments to Tutti in frames, as supervisor.sh does, then runs the reply.

PATH=/usr/bin:/bin:$PATH
call=$folder/calls/$$

too_late() {
  echo 'ctx: the operation has ended' >&2
  exit 1
}

# Each ends with NUL. After --call, which is how Python asks, the last one is standard input.
arguments() {
  [ $# -eq 0 ] || printf '%s\000' "$@"
  [ "$*" != --call ] || { cat && printf '\000'; }
}

# For the reply: deliver FILE TARGET MODE. A target that exists keeps its mode.
deliver() {
  if [ -e "$2" ]; then
    cat "$folder/$1" >"$2"
  else
    chmod "$3" "$folder/$1" && cp -- "$folder/$1" "$2"
  fi || exit 1
  rm -f "$folder/$1"
}

{ mkfifo "$call" || [ -p "$call" ]; } 2>/dev/null || too_late
exec 3<>"$call" 4>>"$folder/out"
[ -p "$folder/out" ] || too_late

IFS='
'
for bytes in $(arguments "$@" | od -An -v -tx1); do
  printf '\036%sbytes %s %s\n' "$mark" $$ "$bytes"
done >&4
printf '\036%scall %s\n' "$mark" $$ >&4

read -r reply <&3
[ -n "$reply" ] || too_late
trap 'rm -f "$call" "$folder/$reply"' EXIT
# shellcheck disable=SC1090
. "$folder/$reply"
