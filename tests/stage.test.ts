import { expect, test } from "vitest";
import { currentEvent, stepsOf } from "../lib/draw/attempt.ts";
import { referenceDetail } from "../lib/draw/references.ts";
import { turnsOf } from "../lib/draw/turns.ts";
import { examples } from "../lib/scenario/examples.ts";
import { notationFor } from "../lib/text/notation.ts";
import { jsonOf } from "./support/files.ts";
import { open, picture, stepsIn } from "./support/pictures.ts";

const count = (markup, state) => markup.split(`data-state="${state}"`).length - 1;

/** Steps that differ only in their addresses and counts are of one sort. */
const sortOf = ({ scheme, options, guest, host }, ...events) =>
  JSON.stringify([scheme, options, guest, host, events], (key, value) =>
    /^0x/.test(value) || /^(index|group|probes|dropped|way)$/.test(key) ? undefined : value,
  );
const drawn = new Set();

// The papers' scenarios are large, and have no other sorts of step.
const small = examples.map(({ id }) => id).filter((id) => !/^(papers|workloads)/.test(id));

test.each(small)("%s has a sentence at each step, and a picture for each sort, with no browser", async (id) => {
  for (const lane of jsonOf(`scenarios/${id}.json`).schemes ?? [undefined]) {
    const opened = await open(id, lane?.label ?? lane?.scheme ?? lane);
    // A long program only repeats itself.
    for await (const { place, step, before, sentence } of stepsIn(opened, 20)) {
      expect(sentence).toMatch(/^(?!.*(NaN|undefined|null|Infinity))[A-Za-z].{15,170}\.$/);
      const sort = sortOf(opened.overview.lane, before?.kind, step);
      if (drawn.has(sort)) continue;
      drawn.add(sort);
      const markup = picture({ ...opened, snapshot: (await opened.session.seek(place)).value });
      expect(markup).not.toMatch(/NaN|undefined|null|Infinity/);
      expect(markup.match(/<text[^>]*>[^<]/g)?.length, `labels at “${sentence}”`).toBeGreaterThanOrEqual(8);
      if (step.kind === "entry-read" && step.by === "hardware")
        expect(count(markup, "current"), `lit nodes at “${sentence}”`).toBeGreaterThan(0);
    }
    opened.session.close();
  }
});

test.each([
  ["basics/1-cold-miss", undefined, 24],
  ["basics/2-huge-pages", "2MiB on 4KiB", 19],
  ["basics/2-huge-pages", "1GiB on 1GiB", 8],
  ["basics/5-five-levels", undefined, 35],
  ["basics/7-textbook-dump", undefined, 8],
])("the grid of %s (%s) has %i references and the data", async (id, lane, references) => {
  expect(count(picture(await open(id, lane)), "future")).toBe(references + 1);
});

test("a walk cache greys the 19 references that it skips, and is named", async () => {
  const markup = picture(await open("basics/3-walk-caches", "walk cache", { operation: 1, iteration: 0, event: 2 }));
  expect([count(markup, "skipped"), count(markup, "future")]).toEqual([19, 5 + 1]);
  expect(markup).toContain("skipped by the walk cache");
});

test("a guest table's address is hidden until the entry that names it is read, but only from a question", async () => {
  const at = (event) => open("basics/1-cold-miss", undefined, { operation: 0, iteration: 0, event });
  const [before, after] = [await at(5), await at(6)];
  const address = notationFor(after.overview.lane).number(currentEvent(after.snapshot).verdict.address);
  const shows = (opened, asking) => picture({ ...opened, asking }).includes(address);
  expect([shows(before, true), shows(after, true), shows(before, false)]).toEqual([false, true, true]);
});

test("a shadow demand fault passes between the three lanes, and counts its failed walks apart", async () => {
  const { snapshot } = await open("shadow/2-demand-fault", "shadow", {
    operation: 2,
    iteration: 0,
    event: 999,
  });
  expect(turnsOf(stepsOf(snapshot)).map(({ party, label }) => `${party} ${label}`)).toEqual([
    "guest write",
    "hardware walk",
    "hypervisor inject",
    "guest handle fault",
    "hypervisor table write",
    "hardware walk",
    "hypervisor fill",
    "hardware walk",
    "guest done",
  ]);
  expect(referenceDetail(snapshot)).toBe("now 8 failed + 4");
});

test("agile paging never has two switch points on one path", async () => {
  const opened = await open("agile/1-switch-point");
  const counts = new Set();
  for await (const { place } of stepsIn(opened))
    counts.add((await opened.session.seek(place)).value.paths.guest.filter(({ note }) => note.switches).length);
  expect([...counts].sort()).toEqual([0, 1]);
});

test.each(["native", "nested", "shadow", "agile", "tpt", "xen-pv"])(
  "under %s, a guest fault counts at the step that delivers it",
  async (lane) => {
    const opened = await open("os/1-demand-paging", lane);
    for await (const { place, step } of stepsIn(opened)) {
      if ((await opened.session.seek(place)).value.counters.guestFaults > 0)
        return expect(step.kind).toBe(lane === "shadow" || lane === "agile" ? "inject" : "fault");
    }
    return expect.unreachable();
  },
);
