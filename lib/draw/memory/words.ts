// What a block of the Memory view says, in the picture and in its text equivalent.

import type { Block, Content, Space, Use } from "../../engine/generated.ts";
import { counted, shortened } from "../../engine/quantities.ts";
import { holdsText, pageNameText, sizeText, tableText } from "../../text/memory.ts";
import type { Notation } from "../../text/notation.ts";
import type { ToneName } from "../palette.ts";
import type { Scene } from "../scene.ts";
import { layerTones, spaceTone } from "../scene.ts";

export interface BlockWords {
  /** Its name or its address. */
  title: string;
  /** Its rights or its use. */
  note: string;
  /** For a block that has room for a second line. */
  detail: string;
  tone: ToneName;
  /** It holds nothing of the guest's. */
  hollow: boolean;
}

type Words = Pick<Scene, "say" | "lane" | "snapshot">;

export function bytesIn({ start, last }: Block): bigint {
  return BigInt(last) - BigInt(start) + 1n;
}

/** `hasSeveral` is whether more than one process is in sight. */
export function blockWords(block: Block, space: Space, scene: Words, hasSeveral = true): BlockWords {
  const [{ content, start }, { say, lane }] = [block, scene];
  const [size, address] = [sizeText(bytesIn(block)), say.number(start)];
  const pageBytes = 2n ** BigInt(lane.guest.offsetBits);
  switch (content.is) {
    case "fold": {
      const pages = counted(Number(bytesIn(block) / pageBytes), space.endsWith("VA") ? "page" : "frame");
      const isEdge = space !== "gVA" && (start === "0x0" || block.last === "0xffffffffffffffff");
      const amount = isEdge ? "" : bytesIn(block) < 10_000n * pageBytes ? pages : size;
      const title = content.region
        ? `${amount} of ${shortened(content.region, 10)}`
        : content.next
          ? amount
          : `${size} unmapped`;
      const note = block.current ? tableText(block.current.layer, block.current.level, say) : "";
      return {
        title: `… ${title}`,
        note,
        detail: "",
        tone: block.current ? layerTones[block.current.layer] : "muted",
        hollow: true,
      };
    }
    case "pages": {
      const { name, rights, shared, single, swapped } = content;
      const allowed = rights && (rights.endsWith("u") ? rights.slice(0, 3) : `${rights.slice(0, 3)} kernel`);
      return {
        title: name ? pageNameText(name, say) : address,
        note: allowed
          ? `${allowed}${shared ? " shared" : ""}`
          : swapped
            ? "on disk"
            : name
              ? "not mapped"
              : "no region",
        detail: bytesIn(block) > pageBytes ? (single ? `one page of ${size}` : size) : "",
        tone: rights ? "guest" : "muted",
        hollow: !rights,
      };
    }
    case "zone": {
      const [count, frame] = content.frames ?? [];
      const plural = holdsText(content.holds, say).replace(/table$/, content.holds.is === "table" ? "tables" : "table");
      const used = count !== undefined && frame !== undefined ? sizeText(count * 2 ** frame) : size;
      return {
        title: plural,
        note: used,
        detail: `${used === size ? "" : `in ${size} `}from ${address}`,
        tone: holdsTone(content.holds, space, say),
        hollow: false,
      };
    }
    case "frame": {
      if (content.holds.is === "area")
        return {
          title: content.holds.name,
          note: size,
          detail: `in one piece, from ${address}`,
          tone: holdsTone(content.holds, space, say),
          hollow: false,
        };
      const hollow = ["free", "other-vm", "balloon"].includes(content.holds.is);
      return {
        title: address,
        note: changeText(block, content, space, scene) ?? frameUse(content.holds, space, hasSeveral, say),
        detail: bytesIn(block) > pageBytes ? `${size} in one piece` : "",
        tone: holdsTone(content.holds, space, say),
        hollow,
      };
    }
  }
}

/** A table needs no owner's name in its owner's own column, and has no room for "table" in another's. */
function frameUse(holds: Use, space: Space, hasSeveral: boolean, say: Notation): string {
  if (holds.is !== "table" || holds.level === null) return holdsText(holds, say);
  const level = say.shortLevel(holds.layer, holds.level);
  if (holds.layer !== "guest" || space !== say.output("guest")) return `${say.layer(holds.layer)} ${level}`;
  return `${level} table${hasSeveral && holds.process ? `, ${shortened(holds.process, 6)}` : ""}`;
}

function changeText(
  { change }: Block,
  { holds, backed }: Extract<Content, { is: "frame" }>,
  space: Space,
  { say, snapshot }: Words,
): string | undefined {
  const isHosts = spaceTone(space, say) === "host";
  const hasMigrated = snapshot.events.some((event) => event.kind === "call" && event.op === "migrate");
  if (change === "left" && isHosts) return hasMigrated ? "old host" : holds.is === "data" ? undefined : "taken back";
  if (change === "left") return holds.is === "free" ? "freed" : undefined;
  if (change === "copy" && holds.is === "data" && holds.sharers > 1) return undefined;
  if (change === "copy") return isHosts ? "moved here" : "the copy";
  if (change === "new") return holds.is === "data" && holds.sharers === 1 ? "new" : undefined;
  if (!backed && space === "hVA") return "not mapped";
  return !backed && holds.is === "data" ? "no host frame" : undefined;
}

export function holdsTone(holds: Use, space: Space, say: Notation): ToneName {
  switch (holds.is) {
    case "table":
      return layerTones[holds.layer] === "shadow" ? "shadow" : "plain";
    case "area":
      return holds.kind === "other" ? "plain" : "tag";
    case "data":
    case "device":
      return space === "hVA" ? "host" : spaceTone(space, say);
    default:
      return "muted";
  }
}
