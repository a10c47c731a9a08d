# shellcheck shell=sh
# Runs one attempt at a script on a remote host, with nothing but a POSIX shell and utilities.
#
# The shell reads this file from the SSH session, then Tutti's calls of `prepare`, `put` and
# `supervise`. From there on each line of input is an order. What goes back is the script's own
# output, with frames (see `say`) between its bytes. The script and all helpers share the process
# group that sshd made for the session.

name=$1  # The same for every attempt at one operation.
group=$2
mark=    # Set by Tutti, for this attempt alone.

# A frame is one short write, so no other writer to the pipe can split it.
say() {
  printf '\036%s%s\n' "$mark" "$*"
}

# has_strangers GROUP: whether it holds a process that sudo gave to another user.
has_strangers() {
  ps -A -o pgid= -o pid= | while read -r pgid pid; do
    [ "$pgid" != "$1" ] || LC_ALL=C kill -0 "$pid" 2>&1
  done | grep -q 'not permitted'
}

# signal_group SIGNAL GROUP
signal_group() {
  if has_strangers "$2"; then sudo -n sh -c "kill -$1 -$2"; fi
  kill "-$1" "-$2"
} </dev/null >/dev/null 2>&1

# end_attempt FOLDER: this attempt, or an earlier one. A folder's name ends with its group.
end_attempt() {
  signal_group TERM "${1##*.}"
  for pause in 0.02 0.08 0.2 0.3 0.4 1 1 1 1; do
    [ -e "$1/running" ] || break
    sleep "$pause" 2>/dev/null
  done
  rm -rf "$1"
  signal_group KILL "${1##*.}"
}

# is_attempt GROUP: after a reboot, the number may be somebody else's.
is_attempt() {
  case $1 in '' | *[!0-9]* | "$group") return 1 ;; esac
  # shellcheck disable=SC2009  # pgrep is not POSIX.
  grep -q "$name" "/proc/$1/cmdline" || ps -A -o pgid= -o args= | grep -q "^ *$1 .*$name"
} 2>/dev/null

# prepare BASE: ends earlier attempts, and makes this one's folder.
prepare() {
  base=${1:-${CFY_EXEC_TEMP:-${TMPDIR:-/tmp}}}
  mkdir -p -- "$base" && base=$(CDPATH='' cd -- "$base" && pwd) || exit
  for earlier in "$base/$name".*; do
    # shellcheck disable=SC3067  # Every shell in use has -O.
    [ -O "$earlier" ] || continue
    if is_attempt "${earlier##*.}"; then end_attempt "$earlier"; else rm -rf "$earlier"; fi
  done
  folder=$base/$name.$group
  mkdir -m 700 "$folder" || exit
  trap 'rm -rf "$folder"' EXIT
  trap exit PIPE
  mkdir "$folder/calls" && mkfifo "$folder/out" "$folder/err" && put running '' || exit
  say home "${HOME:-$base}"
  say folder "$folder"
}

# put FILE FORMAT: appends bytes, which are written as printf's escapes.
put() {
  # shellcheck disable=SC2059
  printf "$2" >>"$folder/$1"
}

# answer CALLER REPLY: wakes a ctx. Opened both ways, a FIFO never blocks, even if that has gone.
answer() {
  echo "$2" 1<>"$folder/calls/$1"
}

# The first cat dies with the session. The second spares a service that the script has left from
# ever meeting a closed pipe.
drain() {
  cd / && cat
  cat >/dev/null
}

# Ends the attempt unless it gets USR1 at least every LEASE seconds. USR2 dismisses it.
watch_lease() {
  trap 'heard=yes' USR1
  trap 'kill -KILL "$nap"; exit' USR2
  while :; do
    heard=
    sleep "$1" &
    nap=$!
    wait "$nap"
    [ -n "$heard" ] || end_attempt "$folder"
    kill -KILL "$nap"
    wait "$nap"
  done
}

# Input that ends before `release` means that Tutti has cancelled the attempt, or has died without
# learning its result.
obey() {
  while IFS= read -r order; do
    [ "$order" != release ] || return 0
    kill -USR1 "$watcher"
    eval "$order" || break
  done
  end_attempt "$folder"
}

# Callers that are still waiting get an empty reply, and later ones find no `out`.
dismiss_callers() {
  rm -f "$folder/out"
  for caller in "$folder"/calls/*; do
    [ ! -p "$caller" ] || answer "${caller##*/}" ''
  done
}

# supervise LEASE: runs the file `launch`.
supervise() {
  # The helpers must outlive a signal to the whole group. They redirect through exec, because dash
  # would keep a copy of what a function's own redirections close.
  trap '' HUP INT TERM USR1
  (exec <"$folder/out" 2>/dev/null && drain; rm -f "$folder/running") &
  (exec <"$folder/err" >&2 2>/dev/null && drain) &
  exec 3<&0 4>"$folder/out" 5>"$folder/err" </dev/null >/dev/null 2>&1
  (exec 3<&- 4>&- 5>&- && watch_lease "$1") &
  watcher=$!
  (exec <&3 2>&5 4>&- && obey) &
  listener=$!

  # In the foreground, and with signals caught: a script would inherit those that are ignored.
  trap : HUP INT TERM USR1
  (exec sh "$folder/launch" >&4 2>&5 3<&- 4>&- 5>&-)
  status=$?
  trap '' HUP INT TERM

  say exit "$status" >&4
  say exit "$status" >&5
  exec 4>&-
  wait "$listener"
  kill -USR2 "$watcher"
  dismiss_callers
  rm -rf "$folder"
  say released >&5
  trap - EXIT
  exit
}
