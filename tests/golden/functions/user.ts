export let lastMissedKey = 0;

export function on_miss(key: number): number {
  lastMissedKey = key;
  return key + 100;
}
