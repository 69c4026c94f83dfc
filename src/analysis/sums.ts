// Lists can be too long to spread into Math.max.

export function sum<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((soFar, item) => soFar + value(item), 0);
}

export function total(values: readonly number[]): number {
  return sum(values, Number);
}

export function greatest(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b), -Infinity);
}

export function least(values: readonly number[]): number {
  return values.reduce((a, b) => Math.min(a, b), Infinity);
}
