# shellcheck shell=bash disable=SC2119,SC2120,SC2317
# Runs a script in this shell, then tells Tutti the variables that are its outputs. $0 is the script,
# and the arguments are their names. It uses no trap, since the script may set its own.

tutti_outputs=("$@")
tutti_ctx=$(command -v ctx)
set --

tutti_report() {
  { set +xu; } 2>/dev/null
  local tutti_name tutti_value tutti_text=outputs
  for tutti_name in "${tutti_outputs[@]}"; do
    [[ -n ${!tutti_name+set} ]] || continue
    tutti_value=${!tutti_name//%/%p}
    tutti_text+=$'\n'$tutti_name=${tutti_value//$'\n'/%n}
  done
  "$tutti_ctx" -- returns "$tutti_text" >/dev/null
}

exit() {
  local tutti_status=${1:-$?}
  if [[ $tutti_status == 0 && $BASHPID == "$$" ]]; then tutti_report || builtin exit; fi
  builtin exit "$tutti_status"
}

# shellcheck disable=SC1090
. "$0"
exit
