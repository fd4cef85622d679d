// An embed's side of the protocol.
import { type Direction, type Incoming, type Outgoing, protocolVersion, send } from "./protocol.ts";

const host = parent === window ? undefined : parent;

export function tell(message: Outgoing): void {
  send(host, message);
}

/** Passes on a press of the clicker. A reveal.js deck without the plugin understands only its own words. */
export function handOver(direction: Direction, driven: boolean): void {
  tell({ type: "navigate", direction });
  if (!driven) host?.postMessage(JSON.stringify({ method: direction === "next" ? "next" : "prev", args: [] }), "*");
}

function flawIn(data: Record<string, unknown>): string | undefined {
  if (data.pagewalk !== protocolVersion) return `This release speaks version ${protocolVersion} of the protocol.`;
  if (data.type === "goto") return Number.isInteger(data.stop) ? undefined : '"goto" needs a whole number as "stop".';
  if (data.type === "stills") return undefined;
  if (data.type !== "load") return 'The "type" must be "load", "goto" or "stills".';
  const isNamed = data.scenario || typeof data.example === "string" || typeof data.link === "string";
  return isNamed ? undefined : '"load" needs a "scenario", an "example" or a "link".';
}

/** Only the window that holds this one is heard. */
export function listen(hear: (message: Incoming) => void): void {
  addEventListener("message", ({ source, data }) => {
    if (!host || source !== host || data?.pagewalk === undefined) return;
    const message = flawIn(data);
    if (message) tell({ type: "error", message, hint: "The page on embedding lists every message." });
    else hear(data);
  });
}
