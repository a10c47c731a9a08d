imports:
  - inner.yaml
