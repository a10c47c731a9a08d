# Tutti's settings. Each key is an option of `tutti serve`, and a TUTTI_* variable overrides it.
# A line that starts with "#" and no space shows a default, or an example where there is none.
# Check a change with:  sudo -u tutti tutti doctor --config /etc/tutti/tutti.yaml
# `systemctl reload tutti` applies the log's settings and a renewed certificate. Any other change
# needs a restart.

# The store, its key and the first password.
data-dir: /var/lib/tutti

# Each tenant's scripts run in its own tutti-runner@TENANT unit, which listens here. Without this
# they run as the daemon's user, can read the store, and end with the daemon.
runner-sockets: /run/tutti-runner

# Where plugins are loaded from.
#plugins-dir: /usr/lib/tutti/plugins

# Seconds that running operations get when the daemon stops.
#shutdown-grace: 30

## Log

# debug, info, warning or error. `verbose` means debug, whatever the level says.
#log-level: info
#verbose: false

# text, json or journal. It is journal under systemd, and text elsewhere.
#log-format: journal

## Network

#listen: 127.0.0.1:8080

# Beyond loopback the daemon needs a certificate chain and its key, in PEM, which the user tutti can
# read. If a proxy in front speaks TLS, set allow-plain-http instead.
#tls-cert: /etc/tutti/fullchain.pem
#tls-key: /etc/tutti/key.pem
#allow-plain-http: false

# Other sites whose pages may call the API.
#cors-origin: [https://portal.example.com]

# Private networks that webhooks may lead to.
#allow-webhooks-to: [10.0.0.0/8]

## History

# Days after an execution's end. Without these, history is kept for ever, and the store only grows.
#keep-events: 30
#keep-executions: 365

# Days until an entry of the audit log is deleted.
#keep-audit: 730

## Retries and limits

# Defaults for executions that do not set their own. -1 retries without end.
#task-retries: 60
#task-retry-interval: 15
#subgraph-retries: 0

# Operations at once: in all, in one execution, and for one plugin.
#concurrency: 64
#execution-concurrency: 32
#executor-concurrency: [script=8]

## What blueprints may reach

# A JSON object from imports to files, and folders with TOSCA profiles.
#import-map: /etc/tutti/imports.json
#profile-path: [/etc/tutti/profiles]

# Fetch no import, and call no cloud beyond loopback.
#offline: false

# Treat departures from TOSCA's grammar, and duplicate keys, as errors.
#strict: false

# Private networks that a blueprint's URLs may lead to.
#allow-imports-from: [10.0.0.0/8]

# Tenants whose blueprints may use this host's cloud credentials, and name files outside the
# daemon's own folders. Trust them as you do an administrator. "*" is every tenant.
#lend-credentials-to: [default_tenant]

## Several managers

# PostgreSQL in place of SQLite. Put PGPASSWORD and TUTTI_SECRET_KEY in /etc/tutti/environment.
#database: postgresql://tutti@db.example.com/tutti

# This manager's name, which is the host's by default.
#manager-name: manager-1

# Seconds of silence until another manager takes over.
#lease: 10
