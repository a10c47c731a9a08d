/** What `map` has under `key`, which is made first if need be. */
export function obtain<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

export function groupBy<K, V>(items: V[], keyOf: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) obtain(groups, keyOf(item), () => []).push(item);
  return groups;
}
