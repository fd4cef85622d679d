const mostEntries = 200;
const burstMilliseconds = 1500;

/** Undo and redo. */
export class History<Entry> {
  #past: Entry[] = [];
  #future: Entry[] = [];
  #burst: { name?: string; time: number } = { time: 0 };

  get possible(): { canUndo: boolean; canRedo: boolean } {
    return { canUndo: this.#past.length > 0, canRedo: this.#future.length > 0 };
  }

  /** Changes in one `burst`, such as the letters of a word, are undone together. */
  remember(before: Entry, burst?: string): void {
    const { name, time } = this.#burst;
    const continues = burst !== undefined && burst === name && Date.now() - time < burstMilliseconds;
    if (!continues) this.#past = [...this.#past.slice(1 - mostEntries), before];
    this.#future = [];
    this.#burst = { name: burst, time: Date.now() };
  }

  travel(direction: "undo" | "redo", present: Entry): Entry | undefined {
    const [from, to] = direction === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    if (from.length > 0) to.push(present);
    this.#burst = { time: 0 };
    return from.pop();
  }
}
