// Words for pages, frames and what they hold.

import type { Flags, Layer, PageName, Space, Use } from "../engine/generated.ts";
import { countText, shortened } from "../engine/quantities.ts";
import type { Notation } from "./notation.ts";
import { isPhysical } from "./notation.ts";

/** To three figures, where `bytesText` would be exact but long. */
export function sizeText(bytes: number | bigint): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  const unit = Math.min(units.length - 1, Math.floor(Math.log2(Number(bytes) || 1) / 10));
  const amount = Number(bytes) / 1024 ** unit;
  return `${countText(amount < 10 ? Number(amount.toFixed(1)) : Math.floor(amount))} ${units[unit]}`;
}

export function pageNameText({ region, offset }: PageName, say: Notation, letters = 12): string {
  const rest = offset === "0x0" ? "" : `+${say.number(offset).replaceAll("_", "")}`;
  return shortened(region, rest ? letters : letters + 4) + rest;
}

/** "guest L1 table", as far as its level is known. */
export function tableText(layer: Layer, level: number | null, say: Notation): string {
  return `${level === null ? (say.virtualized ? say.layer(layer) : "page") : say.level(layer, level)} table`;
}

export function holdsText(holds: Use, say: Notation): string {
  switch (holds.is) {
    case "data":
      return holds.sharers > 1 ? `shared × ${holds.sharers}` : "data";
    case "table":
      return tableText(holds.layer, holds.level, say);
    case "area":
      return holds.name;
    default:
      return { device: "a device", balloon: "balloon", "other-vm": "another VM’s", free: "free", unknown: "" }[
        holds.is
      ];
  }
}

export function spaceTitle(space: Space, say: Notation): string {
  if (!say.virtualized) return space === "gVA" ? "Virtual" : "Physical";
  return {
    gVA: "Guest virtual",
    gPA: "Guest physical",
    mPA: "Middle physical",
    hVA: "Host virtual",
    hPA: "Host physical",
  }[space];
}

/** The permissions, and then the accessed and dirty bits where they are set. */
export function flagsText({ rights, accessed, dirty }: Flags, layer: Layer): string {
  const bit = (letter: string, isSet: boolean | null): string => (isSet === null ? "" : isSet ? letter : "·");
  return `${rights?.slice(0, isPhysical(layer) ? 3 : 4) ?? ""} ${bit("A", accessed)}${bit("D", dirty)}`.trim();
}
