# Rules for a job that scrapes the daemon with a token from `tutti tokens create`:
#
#   - job_name: tutti
#     authorization: {credentials_file: /etc/prometheus/tutti-token}
#     static_configs: [{targets: ["127.0.0.1:8080"]}]

groups:
  - name: tutti
    rules:
      - alert: TuttiDown
        expr: up{job="tutti"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer: see journalctl -u tutti"

      - alert: TuttiRefusesRequests
        expr: sum by (instance) (rate(tutti_http_requests_total{code=~"5.."}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} answers 5xx: a full disk, a lost database or maintenance mode"

      - alert: TuttiExecutionFailed
        expr: delta(tutti_executions{status="failed"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "An execution has failed: see tutti status"

      - alert: TuttiExecutionsDoNotStart
        expr: min_over_time(tutti_executions{status="pending"}[15m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Executions have been pending for a quarter of an hour"

      - alert: TuttiWebhooksFail
        expr: delta(tutti_webhook_deliveries{state="failed"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A webhook's delivery has been given up"
