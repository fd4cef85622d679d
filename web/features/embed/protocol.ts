// What an embed and the page around it say to each other. docs/sharing.md describes it, and it is a promise.

export const protocolVersion = 1;

export type Direction = "next" | "previous";

export type Incoming =
  | { type: "load"; scenario?: unknown; example?: string; link?: string }
  | { type: "goto"; stop: number; driven?: boolean }
  | { type: "stills" };

export type Outgoing =
  | { type: "ready"; stops: number; title: string }
  | { type: "step"; stop: number; stops: number; caption: string }
  | { type: "navigate"; direction: Direction }
  | { type: "stills"; stills: { image: string; caption: string }[] }
  | { type: "error"; message: string; hint: string };

/** A sandboxed page or a local file has no origin to name, so each side checks the sending window instead. */
export function send(to: Window | null | undefined, message: Incoming | Outgoing): void {
  to?.postMessage({ pagewalk: protocolVersion, ...message }, "*");
}
