#!/bin/sh
# Runs at every boot. It installs nothing, since the servers have no route to the internet.
mkdir -p /srv/www
echo "Hello from $(hostname)" >/srv/www/index.html
systemd-run --unit web python3 -m http.server 80 --directory /srv/www
