import { useSyncExternalStore } from "react";

/** A small value that outlives a change of screen and, where storage is allowed, the tab. */
export class Kept<T extends object> {
  readonly #key: string;
  readonly #listeners = new Set<() => void>();
  #value: T;
  isStored = true;

  constructor(key: string, usual: T) {
    [this.#key, this.#value] = [key, usual];
    this.#reread();
    addEventListener("storage", (event) => event.key === key && this.#reread());
  }

  get = (): T => this.#value;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  set(change: Partial<T>): void {
    const value = { ...this.#value, ...change };
    try {
      localStorage.setItem(this.#key, JSON.stringify(value));
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
    this.#take(value);
  }

  #reread(): void {
    try {
      this.#take({ ...this.#value, ...JSON.parse(localStorage.getItem(this.#key) ?? "{}") });
    } catch {
      this.isStored = false;
    }
  }

  #take(value: T): void {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }
}

export function useKept<T extends object>(kept: Kept<T>): T {
  return useSyncExternalStore(kept.subscribe, kept.get);
}
