// The Tables, Memory and Cores views as rows of words.

import { range } from "d3-array";
import type { MemoryColumn, MemoryView, PageBytes, TreeView, ViewData } from "../engine/generated.ts";
import { pageSizeText } from "../engine/quantities.ts";
import { spaceTitle } from "../text/memory.ts";
import { bitsOf } from "../text/notation.ts";
import { coresText } from "./cores/sequence.ts";
import { framesText } from "./frames/words.ts";
import { blockWords } from "./memory/words.ts";
import type { Scene, TextTable } from "./scene.ts";
import { slotText } from "./tables/HashedTables.tsx";
import { censusText, rowWords, treeTitle } from "./tables/words.ts";
import { roundsText, vmText } from "./vms/words.ts";

type Words = Pick<Scene, "say" | "lane" | "snapshot">;

export function textTablesOf(data: ViewData, scene: Words): TextTable[] {
  if (data.view === "tables")
    return data.trees.map((tree) => (tree.hashed.length > 0 ? hashedText : treeText)(tree, scene));
  const { lane, say } = scene;
  if (data.view === "cores") return [coresText(data, lane.vms > 1, say)];
  if (data.topic?.is === "frames")
    return data.topic.pools.flatMap((pool) => framesText(pool, lane.guest.offsetBits, say));
  if (data.topic?.is === "vms") return data.topic.vms.map((vm) => vmText(vm, say));
  if (data.topic?.is === "rounds") return [roundsText(data.topic)];
  return data.bytes ? [dumpText(data.bytes, scene)] : data.columns.map((column) => columnText(column, data, scene));
}

function treeText(tree: TreeView, scene: Words): TextTable {
  const { say } = scene;
  const lights = { off: "", ahead: "on the path", passed: "on the path, read", current: "this step" };
  const rows = tree.nodes.flatMap(({ table, nested, rows }) =>
    rows.map((row) => {
      const { index, target, flags, page = "" } = rowWords(row, table, scene);
      const mode = nested === null ? "" : `, in ${nested ? "nested" : "shadow"} mode`;
      return [
        `${say.levelName(table.layer, table.level)} at ${say.number(table.address)}${mode}`,
        index,
        target,
        flags,
        page,
        lights[row.light],
      ];
    }),
  );
  return {
    title: `${treeTitle(tree, say)}: ${censusText(tree)}`,
    columns: ["table", "entries", "frame", "flags", "page", "walk"],
    rows,
  };
}

function hashedText(tree: TreeView, { say }: Words): TextTable {
  const rows = tree.hashed.flatMap(({ size, ways }) =>
    ways.flatMap(({ number, slots }) =>
      slots.map((slot) => [
        pageSizeText(size),
        String(number),
        String(slot.index),
        slotText(slot, tree, say),
        slot.probed ? "probed" : "",
      ]),
    ),
  );
  return {
    title: `${treeTitle(tree, say)}: ${censusText(tree)}`,
    columns: ["pages", "way", "slot", "holds", "walk"],
    rows,
  };
}

function columnText({ space, groups }: MemoryColumn, { columns, ribbons }: MemoryView, scene: Words): TextTable {
  const { say } = scene;
  const addresses = new Map(
    columns.flatMap(({ space, groups }) =>
      groups.flatMap(({ blocks }) => blocks.map(({ key, start }) => [key, say.address(space, start)])),
    ),
  );
  const rows = groups.flatMap(({ name, blocks }) =>
    blocks.map((block) => {
      const { title, note, detail } = blockWords(block, space, scene);
      const onward = ribbons.filter(({ from }) => from.key === block.key);
      const targets = onward.map(
        ({ kind, to }) =>
          `${{ former: "was ", scattered: "somewhere from ", plain: "", lit: "" }[kind]}${addresses.get(to.key)}`,
      );
      const what = [name, title !== say.number(block.start) && title, note, detail].filter(Boolean).join(", ");
      return [say.number(block.start), what, [...new Set(targets)].join("; "), block.lit ? "this access" : ""];
    }),
  );
  return { title: spaceTitle(space, say), columns: [say.space(space), "what is there", "maps to", "walk"], rows };
}

function dumpText({ addresses, bytes, page }: PageBytes, { say }: Words): TextTable {
  const offset = Number(bitsOf(addresses[0]?.[1] ?? 0, 0, page));
  const rows = range(0, bytes.length, 16).map((first) => [
    say.number(offset - (offset % bytes.length) + first),
    bytes
      .slice(first, first + 16)
      .map((byte) => byte.toString(16).padStart(2, "0"))
      .join(" "),
  ]);
  return { title: addresses.map((spot) => say.address(...spot)).join(" = "), columns: ["offset", "bytes"], rows };
}
