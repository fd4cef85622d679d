// A scenario as the page holds it.

import type { Diagnostic } from "../engine/generated.ts";
import type { Input } from "../engine/trace-store.ts";
import type { Corrections, Findings } from "./import/kinds.ts";

export interface Source extends Input {
  /** A file's name, or an example's id. */
  name: string;
  /** New at each opening, and kept through every edit. */
  id?: string;
  /** A label or a scheme; the default is the scenario's first. */
  lane?: string;
  edited?: boolean;
  /** The file that it was made from, if that was no scenario. */
  origin?: Origin;
  /** It is a shipped example, unchanged. */
  shipped?: boolean;
  /** Where it is hosted, as long as it is unchanged. */
  url?: string;
  /** The page itself carries it, unchanged. */
  inside?: boolean;
  /** What its captions were written for. */
  captioned?: Captioned;
  /** It is one `part` of an experiment in Lab, unchanged. */
  swept?: { part: string; base: Version };
}

export interface Captioned {
  captions: string[];
  /** Each scheme with its options and its machine, as text. */
  setups: string[];
}

/** Text that the picture does not show: the core has yet to see it, or has refused it. */
export interface PendingText {
  source: Source;
  diagnostic?: Diagnostic;
}

export interface Version {
  /** The last good one. */
  source: Source;
  typed?: PendingText;
}

export function writtenIn({ source, typed }: Version): Source {
  return typed?.source ?? source;
}

export function withText({ id, name, attachments, origin, captioned, lane }: Source, text: string): Source {
  return { id, name, attachments, origin, captioned, lane, text, edited: true };
}

/** Only what the core needs, since all of it is copied to a worker. */
export function inputOf({ text, attachments }: Input): Input {
  return { text, attachments };
}

export interface Origin extends Findings {
  file: File;
  corrections: Corrections;
}
