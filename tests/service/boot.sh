#!/usr/bin/env bash
# boot.sh DEBIAN DEB: boots a copy of the folder DEBIAN under systemd-nspawn, with no network but its
# own loopback, and runs check.sh there on that package. It needs root, and a folder made by:
#   debootstrap --variant=minbase --include=systemd,systemd-sysv,dbus bookworm DEBIAN
set -euo pipefail
debian=${1:?usage: tests/service/boot.sh DEBIAN DEB}
deb=${2:?usage: tests/service/boot.sh DEBIAN DEB}

machine=$(mktemp -d)
trap 'rm -rf --one-file-system "$machine" "$machine.log"' EXIT
cp -a "$debian/." "$machine"
cp "$(dirname "$0")/check.sh" "$machine/opt/"
cp "$deb" "$machine/opt/tutti.deb"
chroot "$machine" sh -c 'apt-get update -qq && apt-get install -qq --download-only /opt/tutti.deb'

cat >"$machine/etc/systemd/system/check.service" <<'UNIT'
[Unit]
Wants=multi-user.target
After=multi-user.target
SuccessAction=poweroff
FailureAction=poweroff

[Service]
Type=oneshot
ExecStart=/opt/check.sh /opt/tutti.deb
StandardOutput=file:/opt/check.log
UNIT
timeout 20m systemd-nspawn --quiet --boot --register=no --keep-unit --private-network \
  --link-journal=no --console=passive --machine=tutti-check --directory="$machine" \
  systemd.unit=check.service >"$machine.log" 2>&1 || cat "$machine.log"
cat "$machine/opt/check.log"
[[ $(tail -n 1 "$machine/opt/check.log") == 'All checks passed.' ]]
