import type { EventOf, EventsOf } from "../../engine/events.ts";
import type { AgileRoute } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import type { Notation } from "../../text/notation.ts";

function tellRoute(route: AgileRoute, say: Notation): string {
  return {
    shadow: `The process is under agile paging, so the walk starts from ${say.root("shadow")}, in the shadow table.`,
    "guest-root": `The guest’s root is in nested mode. ${say.root("shadow")} holds its hPA, so the root alone needs no host walk.`,
    "not-agile": `The process is not under agile paging, so the walk starts from ${say.root("guest")} and is nested throughout.`,
  }[route];
}

function tellModeChange({ table, nested, writes }: EventOf<"mode-change">, say: Notation): string {
  const level = say.levelName("guest", table.level);
  return nested
    ? `That makes ${counted(writes, "trapped write")} to this ${level} table in one interval. It and all below it move to nested mode.`
    : `The guest did not write this ${level} table in the interval, so it returns to shadow mode, with its quiet children.`;
}

export function agileSentence(event: EventsOf<"agile">, say: Notation): string {
  return event.step === "route" ? tellRoute(event.route, say) : tellModeChange(event, say);
}
