base: &base {a: 1, b: &list [x, {y: z}]}
more: &more
  ? c
  : - *list
    - - nested  # comment
merged:
  <<: [*base, *more]
  a: 2
  a: 3
