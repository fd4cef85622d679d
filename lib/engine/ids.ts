export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** `wanted` if that is free, and otherwise the first free one of those that are `numbered`, from 2. */
export function freshName(
  wanted: string,
  taken: Iterable<string>,
  numbered = (number: number) => `${wanted}${number}`,
): string {
  const used = new Set(taken);
  let name = wanted;
  for (let number = 2; used.has(name); number++) name = numbered(number);
  return name;
}
