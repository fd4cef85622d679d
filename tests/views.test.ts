// Tables and Memory say what the machine holds.
import { expect, test } from "vitest";
import { last } from "../lib/engine/place.ts";
import { runScenario } from "../lib/engine/runs.ts";
import { Session } from "../lib/engine/session.ts";
import { examples } from "../lib/scenario/examples.ts";
import { jsonOf } from "./support/files.ts";
import { open, picture, viewOf } from "./support/pictures.ts";

const endOf = (operation) => ({ operation: operation - 1, iteration: 0, event: last });
const blocksIn = ({ columns }, space) =>
  columns.find((column) => column.space === space).groups.flatMap(({ blocks }) => blocks);
const blockOf = (data, key) =>
  data.columns.flatMap(({ space }) => blocksIn(data, space)).find((block) => block.key === key);
const words = async (opened, options = { view: "memory" }) =>
  picture({ ...opened, data: await viewOf(opened, options) }).match(/(?<=>)[^<]+(?=<\/text)/g);

async function opening(scenario, at = { action: last, event: last }) {
  const session = new Session();
  return { session, ...(await session.open({ text: JSON.stringify(scenario) }, undefined, at)).value };
}

const small = examples.map(({ id }) => id).filter((id) => !/^(papers|workloads|le)|wins|loses|million/.test(id));

test.each(small)("in %s, the lit ribbons and rows end where each access does", async (id) => {
  for (const lane of jsonOf(`scenarios/${id}.json`).schemes ?? [undefined]) {
    const opened = await open(id, lane?.label ?? lane?.scheme ?? lane);
    for (let action = 0; action < Math.min(opened.overview.actions, 8); action++) {
      const { value: snapshot } = await opened.session.seek({ action, event: last });
      const [memory, tables] = [
        await viewOf(opened, { view: "memory", zoom: "pages" }),
        await viewOf(opened, { view: "tables" }),
      ];
      const zoom = memory.zooms[action % memory.zooms.length];
      for (const data of action < 2
        ? [memory, tables, await viewOf(opened, { view: "memory", zoom: action ? "regions" : zoom })]
        : [])
        expect(picture({ ...opened, snapshot, data })).not.toMatch(/NaN|undefined|null|Infinity/);

      const { outcome } = snapshot.events.at(-1);
      if (!outcome?.physical || snapshot.staleCopy || /isolation|xen/.test(id)) continue;
      const holdsIt = ({ start, last }) =>
        BigInt(start) <= BigInt(outcome.physical) && BigInt(outcome.physical) <= BigInt(last);
      expect(
        blocksIn(memory, "hPA")
          .filter(({ lit }) => lit)
          .some(holdsIt),
        `action ${action}`,
      ).toBe(true);
      const [{ nodes, hashed }] = tables.trees;
      const leaf = nodes.flatMap(({ rows }) => rows).findLast(({ light }) => light !== "off");
      expect(hashed.length > 0 || leaf.entry[0].is === "page").toBe(true);
    }
    opened.session.close();
  }
});

test("every row of a table is accounted for, however little room there is", async () => {
  const opened = await open("basics/1-cold-miss");
  for (const rows of [10, 15, 60]) {
    const { trees } = await viewOf(opened, { view: "tables", rows, open: ["heap+0x1234000", "heap+0x30000000"] });
    for (const { rows } of trees.flatMap(({ nodes }) => nodes))
      expect(rows.reduce((next, { first, count }) => (first === next ? next + count : Number.NaN), 0)).toBe(512);
    expect(trees[0].census).toEqual({ tables: 515, pages: 2 ** 18, complete: true });
  }
});

test("after a fork both processes lead to one frame, and after a write to two", async () => {
  const framesOfHeap = async (operation) => {
    const data = await viewOf(await open("os/6-fork", "nested", endOf(operation)), { view: "memory" });
    const fromHeap = data.ribbons.filter(
      ({ from, kind }) => kind !== "former" && blockOf(data, from.key).start === "0x410000",
    );
    return fromHeap.map(({ to }) => blockOf(data, to.key));
  };
  const [[shared, same], [own, copy]] = [await framesOfHeap(2), await framesOfHeap(4)];
  expect([same.key, shared.content.holds]).toEqual([shared.key, { is: "data", sharers: 2 }]);
  expect([own.key, copy.origin, copy.change]).toEqual([shared.key, shared.key, "copy"]);
});

test("a reclaim, a migration and a balloon each end on a picture of their own", async () => {
  const at = async (operation) => words(await open("os/4-host-takes-frames", "nested", endOf(operation)));
  expect(await at(2)).toEqual(expect.arrayContaining(["no host frame", "taken back"]));
  expect(await at(4)).toEqual(expect.arrayContaining(["moved here", "old host"]));
  expect(await at(6)).toEqual(expect.arrayContaining(["balloon", "taken back"]));
});

test("a TEA is one piece of real memory under pvDMT, and scattered under DMT", async () => {
  const backing = async (lane) => {
    const data = await viewOf(await open("dmt/1-depths", lane), { view: "memory" });
    const tea = blocksIn(data, "gPA").find(({ content }) => content.holds?.name === "TEA");
    return data.ribbons.filter(({ from }) => from.key === tea.key).map(({ wide }) => wide);
  };
  expect([await backing("pvdmt"), await backing("dmt")]).toEqual([[true], [false, false]]);
});

test("a frame's mappers are found through every layer, and in tables that are not written out yet", async () => {
  const regions = [{ name: "heap", start: "0x7f00_0000_0000", size: "16GiB", populate: true }];
  const opened = await opening({
    schemes: ["shadow"],
    processes: [{ name: "app", regions }],
    program: [{ op: "read", address: "heap+0x3_1234_5000" }],
  });
  const { physical } = opened.snapshot.events.at(-1).outcome;
  const found = async (frame) => (await opened.session.frame(`hPA:${frame}`)).value;
  const { mappers, holds, complete } = await found(physical);
  expect([holds.is, complete]).toEqual(["data", true]);
  expect(mappers.map(({ entry, name }) => [entry.layer, name?.offset])).toEqual([
    ["host", undefined],
    ["shadow", "0x312345000"],
    ["guest", "0x312345000"],
  ]);
  expect(await found(`0x${(BigInt(physical) ^ 4096n).toString(16)}`)).toMatchObject({
    holds: { is: "other-vm" },
    mappers: [],
  });
});

test("xv6's pages have its names", async () => {
  const names = ["text", "data", "guard page", "stack", "trapframe", "trampoline"];
  expect((await words(await open("formats/4-xv6"), { view: "tables" })).filter((word) => names.includes(word))).toEqual(
    names,
  );
});

test("a view that names nothing is refused with its cause", async () => {
  const { session } = await open("basics/1-cold-miss");
  const cause = async (options) => (await session.view({ view: "memory", rows: 15, ...options })).diagnostic?.message;
  expect(await cause({ zoom: "3KiB" })).toContain("no zoom");
  expect(await cause({ trees: ["shdow"] })).toContain("shdow");
  expect(await cause({ open: ["gPA:0xffffffffffffffff", "0x8000000000000000", "nothing+1"] })).toBeUndefined();
});

const mappingsOf = async (scenario) => (await runScenario(JSON.stringify(scenario), { mappings: true }))[0].mappings;

test("map joins neighbours that are alike, and no others", async () => {
  const regions = [
    { name: "a", start: "0x200000", size: "4MiB", populate: true },
    { name: "b", start: "0x600000", size: "2MiB", populate: true, pageSize: "2MiB" },
    { name: "c", start: "0x800000", size: "8KiB" },
  ];
  const program = [
    { op: "protect", address: "a+0x1000", size: "4KiB", permissions: "rx" },
    { op: "read", address: "c+0x1000" },
  ];
  expect((await mappingsOf({ processes: [{ name: "app", regions }], program })).map(Object.values)).toEqual([
    ["0x200000", "0x1000", "0x1000", "rw-u"],
    ["0x201000", "0x1000", "0x1000", "r-xu"],
    ["0x202000", "0x3fe000", "0x1000", "rw-u"],
    ["0x600000", "0x200000", "0x200000", "rw-u"],
    ["0x801000", "0x1000", "0x1000", "rw-u"],
  ]);
});

test("a root whose every entry points to itself is listed and drawn", async () => {
  const memory = Object.fromEntries(
    Array.from({ length: 512 }, (_, index) => [`0x${(0x1000 + 8 * index).toString(16)}`, "0x1007"]),
  );
  const scenario = {
    schemes: ["native"],
    registers: { guestRoot: "0x1000" },
    memory,
    program: [{ op: "read", address: "0x5000" }],
  };
  expect((await mappingsOf(scenario)).map(({ start, size }) => [start, size])).toEqual([
    ["0x0", "0x800000000000"],
    ["0xffff800000000000", "0x800000000000"],
  ]);
  const opened = await opening(scenario);
  for (const options of [
    { view: "tables" },
    { view: "memory", open: ["PA:0x1000"] },
    { view: "memory", zoom: "regions" },
  ])
    expect((await words(opened, options)).length).toBeGreaterThan(4);
});
