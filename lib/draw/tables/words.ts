// What a row of the Tables view says, in the picture and in its text equivalent.

import { sum } from "d3-array";
import type { TableRef, TableRow, TreeView } from "../../engine/generated.ts";
import { compactText, counted, countText, pageSizeText, shortened } from "../../engine/quantities.ts";
import { flagsText, holdsText, pageNameText } from "../../text/memory.ts";
import type { Notation } from "../../text/notation.ts";
import { capitalized } from "../../text/notation.ts";
import { formatOf } from "../layers.ts";
import { frameText } from "../parts/MiniTable.tsx";
import type { Scene } from "../scene.ts";

export interface RowWords {
  index: string;
  /** The number of the frame that it names, or what a fold holds. */
  target: string;
  flags: string;
  /** Of the page or pages that it leads to. */
  page?: string;
}

export function indicesText(first: number, count: number): string {
  return count > 1 ? `${first}–${first + count - 1}` : String(first);
}

export function rowWords(row: TableRow, table: TableRef, { say, lane }: Pick<Scene, "say" | "lane">): RowWords {
  const [{ kind, entry, count, name, holds }, { layer, level }] = [row, table];
  const [index, format] = [indicesText(row.first, count), formatOf(layer, lane)];
  if (entry) {
    const [verdict, flags] = entry;
    const words = {
      index,
      target: frameText(verdict, format, say),
      flags: "address" in verdict ? flagsText(flags, layer) : "",
    };
    if (verdict.is === "switch") return { ...words, page: `guest’s ${say.shortLevel("guest", level - 1)}` };
    if (verdict.is !== "page") return words;
    const used = holds && holdsText(holds, say).replace("guest ", "").replace("free", "unused");
    const page = name
      ? pageNameText(name, say, 8)
      : used || (row.input.length < 9 ? say.address(say.input(layer), row.input) : say.number(row.input));
    return {
      ...words,
      page: level > 1 ? `${pageSizeText(verdict.size)} ${name ? shortened(name.region, 9) : "page"}` : page,
    };
  }
  switch (kind.is) {
    case "empty":
      return { index, target: "", flags: "empty" };
    case "pages":
      return {
        index,
        target: "",
        flags: flagsText(kind.flags, layer),
        page: `${countText(count)} ${name ? `${shortened(name.region, 6)} ` : ""}pages`,
      };
    case "tables":
      return { index, target: "", flags: counted(count, "table") };
    case "mixed":
      return { index, target: "", flags: kind.used === null ? "more" : `${compactText(kind.used, 1e4, 3)} in use` };
  }
}

export function treeTitle({ choice: { layer }, owner }: TreeView, say: Notation): string {
  return capitalized(
    `${say.virtualized ? say.layer(layer) : "page"} tables${owner ? ` of “${shortened(owner, 14)}”` : ""}`,
  );
}

export function censusText({ census: { tables, pages, complete }, hashed }: TreeView): string {
  if (hashed.length > 0)
    return `${counted(
      sum(hashed, ({ used }) => used),
      "slot",
    )} in use`;
  const verb = tables === 1 && complete ? "maps" : "map";
  return `${complete ? "" : "over "}${counted(tables, "table")} ${verb} ${complete ? "" : "over "}${counted(pages, "page")}`;
}
