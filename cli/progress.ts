import type { Pace } from "../lib/engine/pace.ts";
import { shortened } from "../lib/engine/quantities.ts";
import { printable } from "./output.ts";

const quietMilliseconds = 2000;
const eraseLine = "\r\x1b[K";

/** Shows on standard error how far a long run has come: in place on a terminal, and now and then elsewhere. */
export class ProgressLine {
  subject = "";
  #due = performance.now() + quietMilliseconds;
  #isShown = false;

  readonly pace: Pace = ({ done, total, file }) => {
    if (performance.now() < this.#due) return;
    const { isTTY } = process.stderr;
    const text = printable(
      `${shortened(file === undefined ? this.subject : `reading ${file}`, 70)}: ${Math.floor((100 * done) / total)}%`,
    );
    process.stderr.write(isTTY ? eraseLine + text : `${text}\n`);
    [this.#due, this.#isShown] = [performance.now() + (isTTY ? 100 : quietMilliseconds), isTTY];
  };

  clear(): void {
    if (this.#isShown) process.stderr.write(eraseLine);
  }
}
