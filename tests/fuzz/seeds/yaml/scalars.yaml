%YAML 1.1
---
numbers: [010, 0x1F, 0b11, 1_000, 22:22, -1.0e+3, .5, 1:30.5, .inf, .nan, 9223372036854775807]
words: [yes, Off, ~, null, 2020-01-02, http://a:80/b, 'it''s', "tab\t\u00e9\x41\_"]
tagged: [!!str 1, !!int '2', !!float 3]
80: port
literal: |+
  two
  lines
folded: >-
  one
  line
...
