import type { EventOf, EventsOf } from "../../engine/events.ts";
import type { AgileRoute } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";

const routes: Record<AgileRoute, string> = {
  shadow: "The process is under agile paging, so the walk starts from sCR3, in the shadow table.",
  "guest-root": "The guest’s root is in nested mode. sCR3 holds its hPA, so the root alone needs no host walk.",
  "not-agile": "The process is not under agile paging, so the walk starts from gCR3 and is nested throughout.",
};

function tellModeChange({ table, nested, writes }: EventOf<"mode-change">): string {
  return nested
    ? `That makes ${counted(writes, "trapped write")} to this L${table.level} table in one interval. It and all below it move to nested mode.`
    : `The guest did not write this L${table.level} table in the interval, so it returns to shadow mode, with its quiet children.`;
}

export function agileSentence(event: EventsOf<"agile">): string {
  return event.step === "route" ? routes[event.route] : tellModeChange(event);
}
