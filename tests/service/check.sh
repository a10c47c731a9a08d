#!/usr/bin/env bash
# check.sh DEB: installs, uses, upgrades and purges the package. For root, on a Debian 12 under
# systemd that will be thrown away: see boot.sh.
set -Eeuo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"; journalctl -n 40 -u "tutti*"' ERR
deb=$1
example=/usr/share/doc/tutti/examples/web-stack
export DEBIAN_FRONTEND=noninteractive
cd /tmp

step() { echo "== $*"; }
as_ann() { runuser -u ann -- env HOME=/home/ann "$@"; }
as_tutti() { runuser -u tutti -- "$@"; }
field() { python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"; }
greets() { [[ $(curl --silent --fail "$1") == *'Hello from Tutti'* ]]; }
daemon_pid() { systemctl show --value -p MainPID tutti; }
logged() { [[ $(journalctl -u tutti -o cat "${@:2}") == *"$1"* ]]; }
has_restarted() { [[ $(daemon_pid) != "$1" ]] && systemctl --quiet is-active tutti; }
wait_for() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.2
  done
  return 1
}

step 'The package installs, and the service starts'
apt-get install -qq "$deb" >/dev/null
systemctl --quiet is-active tutti
as_tutti tutti doctor --config /etc/tutti/tutti.yaml

step 'Both units score 4.0 or better'
for unit in tutti tutti-runner@default_tenant; do
  systemd-analyze security --threshold=40 "$unit.service" | tail -n 1
done

step 'A user deploys web-stack without the daemon'
useradd --create-home ann
as_ann tutti install "$example" -d own >/dev/null
greets "$(as_ann tutti outputs -d own --json | field url)"
as_ann tutti uninstall -d own >/dev/null

step 'And through it'
TUTTI_PASSWORD=$(</var/lib/tutti/admin-password)
export TUTTI_URL=http://127.0.0.1:8080 TUTTI_USERNAME=admin TUTTI_PASSWORD
as_ann tutti install "$example" -d shop >/dev/null
url=$(tutti outputs -d shop --json | field url)
greets "$url"

step 'Its services outlast a restart, a kill and an upgrade'
echo 'OS_PASSWORD=for-the-daemon-alone' >/etc/tutti/environment
systemctl restart tutti
greets "$url"
pid=$(daemon_pid)
kill -KILL "$pid"
wait_for has_restarted "$pid"
greets "$url"
pid=$(daemon_pid)
dpkg -i "$deb" >/dev/null
has_restarted "$pid"
greets "$url"

step "A script reads its own tenant's files, and no others"
mkdir reader
cat >reader/blueprint.yaml <<'YAML'
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs: {files: {type: string}}
node_templates:
  reader:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: read.sh, inputs: {files: {get_input: files}}}
outputs:
  seen: {value: {get_attribute: [reader, seen]}}
YAML
cat >reader/read.sh <<'SCRIPT'
#!/bin/bash
seen=$(id -un)${OS_PASSWORD:-}
for file in $files; do
  if head -c 1 "$file" >/dev/null; then seen+=" $file"; fi
done
for socket in /run/tutti-runner/*; do
  if [[ -w $socket ]]; then seen+=" $socket"; fi
done
ctx instance runtime_properties seen "$seen"
SCRIPT
theirs=$(find /var/lib/tutti-scripts/default_tenant/ -name services.py -print -quit)
theirs=$(realpath "$theirs")
files=(/var/lib/tutti/{tutti.db,secret.key,admin-password} /etc/tutti/environment "$theirs"
  "/proc/$(daemon_pid)/environ" /etc/debian_version)
head -c 1 "${files[@]}" >/dev/null
seen_by() {
  TUTTI_TENANT=$1 tutti install reader -d "$2" -i "files=${files[*]}" --task-retries 0 >&2 &&
    TUTTI_TENANT=$1 tutti outputs -d "$2" --json | field seen
}
tutti tenants create sales
refusal=$(seen_by sales early 2>&1) && false
[[ $refusal == *'systemctl enable --now tutti-runner@sales.socket'* ]]
systemctl --quiet enable --now tutti-runner@sales.socket
[[ $(seen_by sales reader) == 'tutti-sales /etc/debian_version' ]]
[[ $(seen_by default_tenant reader) == "tutti-default_tenant $theirs /etc/debian_version" ]]

step "Nor can a blueprint name one of the daemon's files as a key"
cat >reader/login.yaml <<'YAML'
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs: {key: {type: string}}
node_templates:
  host:
    type: cloudify.nodes.Compute
    properties: {ip: 127.0.0.1, agent_config: {user: ann, key: {get_input: key}}}
  guest:
    type: cloudify.nodes.Root
    relationships: [{type: cloudify.relationships.contained_in, target: host}]
    interfaces: {cloudify.interfaces.lifecycle: {create: read.sh}}
YAML
for key in /var/lib/tutti/secret.key /etc/tutti/environment; do
  refusal=$(tutti install reader/login.yaml -d "${key##*/}" -i "key=$key" --task-retries 0 2>&1) && false
  [[ $refusal == *"$key is among the daemon's own files"* ]]
done

step 'A reload reads the settings, and the journal knows the priorities'
echo 'log-level: loud' >>/etc/tutti/tutti.yaml
systemctl reload tutti
wait_for logged 'the old settings stay' --priority=err
sed -i '$d' /etc/tutti/tutti.yaml

step 'The watchdog replaces a daemon that hangs'
mkdir /etc/systemd/system/tutti.service.d
printf '[Service]\nWatchdogSec=8\nTimeoutAbortSec=1\n' >/etc/systemd/system/tutti.service.d/quick.conf
systemctl daemon-reload
systemctl restart tutti
pid=$(daemon_pid)
sleep 12
[[ $(daemon_pid) == "$pid" ]]
kill -STOP "$pid"
wait_for has_restarted "$pid"
logged 'Watchdog timeout'

step 'A backup restores, and the deployment uninstalls from it'
install -d -o tutti -m 700 /var/backups/tutti
as_tutti tutti backup /var/backups/tutti/one.db --config /etc/tutti/tutti.yaml
systemctl stop tutti
mv /var/lib/tutti /var/lib/tutti.old
install -d -o tutti -g tutti -m 700 /var/lib/tutti
as_tutti tutti restore /var/backups/tutti/one.db --key /var/lib/tutti.old/secret.key \
  --config /etc/tutti/tutti.yaml
systemctl start tutti
tutti uninstall -d shop >/dev/null
greets "$url" && false

step 'A purge stops everything, and keeps the data'
apt-get purge -qq tutti >/dev/null
[[ -z $(systemctl list-units --no-legend --state=active 'tutti*.service' 'tutti*.socket') ]]
[[ -s /var/lib/tutti/tutti.db && -s /var/lib/tutti/secret.key && ! -e /usr/bin/tutti ]]
echo 'All checks passed.'
