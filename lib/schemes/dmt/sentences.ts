import type { EventOf, EventsOf } from "../../engine/events.ts";
import type { EntryRead, Layer, TeaChange, TeaIndex, TeaMatch } from "../../engine/generated.ts";
import { counted, pageSizeText } from "../../engine/quantities.ts";
import type { Notation } from "../../text/notation.ts";

/** "host ", or nothing where there is just one layer. */
function whose(layer: Layer, say: Notation): string {
  return say.virtualized ? `${layer} ` : "";
}

function tellMatch({ layer, input, seeks, registers, absent }: TeaMatch, say: Notation): string {
  const [address, register] = [say.address(say.input(layer), input), `${whose(layer, say)}register`];
  if (registers === 0)
    return absent ? `A ${register} covers ${address}, but its P bit is clear.` : `No ${register} covers ${address}.`;
  if (registers > 1)
    return `One ${register} for each of ${registers} page sizes covers ${address}. Their TEAs are read in parallel.`;
  const purpose = seeks
    ? `The ${seeks} entry is at ${address}, which one ${register} covers`
    : `One ${register} covers ${address}`;
  return `${purpose}, so no walk is needed.`;
}

function tellIndex({ layer, index, size, address, gtea }: TeaIndex, say: Notation): string {
  const page = `The address is in ${pageSizeText(size)} page ${say.number(index)} of the register’s range`;
  if (!gtea) return `${page}, so its entry is at ${say.address(say.output(layer), address)}.`;
  if (gtea.passes) return `${page}. The gTEA table puts that entry at ${say.address("hPA", address)}.`;
  return gtea.bytes === "0x0"
    ? `The register names gTEA ${gtea.id}, which the host never gave this guest. The fetch stops.`
    : `${page}, which is past the end of gTEA ${gtea.id}. The fetch stops.`;
}

export function tellFetch({ table: { layer }, verdict, teas }: EntryRead, say: Notation): string {
  const opening = `One read of the ${whose(layer, say)}TEA`;
  switch (verdict.is) {
    case "page":
      return `${opening} gives the leaf: the ${pageSizeText(verdict.size)} page is at ${say.address(say.output(layer), verdict.address)}.`;
    case "absent":
      return `${opening} finds no page of this size. ${teas > 1 ? "Another size’s TEA may have it." : "That is a fault, with no walk."}`;
    case "denied":
      return `${opening} gives the leaf, which does not allow this access.`;
    case "unmarked":
      return `${opening} gives the leaf, whose accessed or dirty bit the OS must set first.`;
    case "malformed":
      return `${opening} gives an entry with a reserved bit or value set.`;
    default:
      return `${opening} gives an entry that points to a table, so no huge page is here.`;
  }
}

function tellTeaChange({ change, level, tables, migrating }: TeaChange, say: Notation): string {
  const [os, size] = [`The ${say.actor("guest")}`, counted(tables, `${say.levelName("guest", level)} table`)];
  const how = migrating ? "Tables must migrate, so P is clear until the next tick" : "No table has to move";
  return {
    create: `${os} allocates a TEA: ${size}, side by side.`,
    grow: `The TEA grows to ${size}${migrating ? ", but the memory behind it is taken" : " in place"}. ${how}.`,
    shrink: `The TEA shrinks to ${size}, and the rest of it is freed.`,
    merge: `The bubbles are few enough, so neighbours share one TEA of ${size}. ${how}.`,
    split: `One TEA cannot hold the whole range, so this part gets its own, of ${size}.`,
    free: `${os} frees a TEA of ${size}.`,
    arrive: `The migration is over: all ${size} are in the new TEA, and the old block is freed.`,
  }[change];
}

function tellRegisters({ loaded, present, teas }: EventOf<"tea-registers">, say: Notation): string {
  const which = loaded < teas ? `the largest ${loaded} of ${counted(teas, "TEA")}` : counted(teas, "TEA");
  const waiting = present < loaded ? ` P is clear in ${loaded - present}, until a migration ends.` : "";
  return `The ${say.actor("guest")} loads its DMT registers with ${which}.${waiting}`;
}

export function dmtSentence(event: EventsOf<"dmt">, say: Notation): string {
  switch (event.step) {
    case "tea-match":
      return tellMatch(event, say);
    case "tea-index":
      return tellIndex(event, say);
    case "uncovered":
      return "No TEA can answer, so the ordinary walker takes over and walks the whole way.";
    case "tea-change":
      return tellTeaChange(event, say);
    case "tea-registers":
      return tellRegisters(event, say);
  }
}
