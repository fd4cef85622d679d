import { readFileSync } from "node:fs";
import { createElement } from "react";
import { prerender } from "react-dom/static";
import { expect, test } from "vitest";
import { Session } from "../web/engine/session.ts";
import { narrate } from "../web/narration/narrate.ts";
import { notationFor } from "../web/narration/notation.ts";
import { currentEvent, stepsOf } from "../web/stage/attempt.ts";
import { palettes } from "../web/stage/palette.ts";
import { Stage } from "../web/stage/Stage.tsx";
import { turnsOf } from "../web/stage/turns.ts";
import { referenceDetail } from "../web/walk/CounterBar.tsx";
import { examples } from "../web/walk/examples.ts";

const textOf = (id) => readFileSync(`scenarios/${id}.json`, "utf8");

async function open(text, lane, at) {
  const session = new Session();
  return { session, ...(await session.open({ text }, lane, at)).value };
}

async function picture({ snapshot, overview: { lane } }) {
  const { prelude } = await prerender(
    createElement(Stage, { snapshot, lane, say: notationFor(lane), palette: palettes.light }),
  );
  return new Response(prelude).text();
}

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
  for (const lane of JSON.parse(textOf(id)).schemes ?? [undefined]) {
    const { session, overview } = await open(textOf(id), lane?.label ?? lane?.scheme ?? lane);
    // A long program only repeats itself.
    for (let action = 0; action < Math.min(overview.actions, 20); action++) {
      const { events } = (await session.seek({ action, event: 0 })).value;
      for (const [event, step] of events.entries()) {
        const sentence = narrate(step, overview.lane, notationFor(overview.lane));
        expect(sentence).toMatch(/^(?!.*(NaN|undefined|null|Infinity))[A-Za-z].{15,170}\.$/);
        const sort = sortOf(overview.lane, events[event - 1]?.kind, step);
        if (drawn.has(sort)) continue;
        drawn.add(sort);
        const snapshot = (await session.seek({ action, event })).value;
        expect(await picture({ snapshot, overview })).not.toMatch(/NaN|undefined|null|Infinity/);
      }
    }
    session.close();
  }
});

test.each([
  ["basics/1-cold-miss", undefined, 24],
  ["basics/2-huge-pages", "2MiB on 4KiB", 19],
  ["basics/2-huge-pages", "1GiB on 1GiB", 8],
  ["basics/5-five-levels", undefined, 35],
  ["basics/7-textbook-dump", undefined, 8],
])("the grid of %s (%s) has %i references and the data", async (id, lane, references) => {
  expect(count(await picture(await open(textOf(id), lane)), "future")).toBe(references + 1);
});

test("a walk cache greys the 19 references that it skips, and is named", async () => {
  const markup = await picture(
    await open(textOf("basics/3-walk-caches"), "walk cache", { operation: 1, iteration: 0, event: 2 }),
  );
  expect([count(markup, "skipped"), count(markup, "future")]).toEqual([19, 5 + 1]);
  expect(markup).toContain("skipped by the walk cache");
});

test("a guest table's address is hidden until the entry that names it is read", async () => {
  const at = (event) => open(textOf("basics/1-cold-miss"), undefined, { operation: 0, iteration: 0, event });
  const [before, after] = [await at(5), await at(6)];
  const address = notationFor(after.overview.lane).number(currentEvent(after.snapshot).verdict.address);
  expect([(await picture(before)).includes(address), (await picture(after)).includes(address)]).toEqual([false, true]);
});

test("a shadow demand fault passes between the three lanes, and counts its failed walks apart", async () => {
  const { snapshot } = await open(textOf("shadow/2-demand-fault"), "shadow", {
    operation: 2,
    iteration: 0,
    event: 999,
  });
  expect(turnsOf(stepsOf(snapshot)).map(({ player, label }) => `${player} ${label}`)).toEqual([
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
