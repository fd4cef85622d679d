import { expect, test } from "vitest";
import { runScenario } from "../lib/engine/runs.ts";
import { Session } from "../lib/engine/session.ts";
import { examples } from "../lib/scenario/examples.ts";
import { hashOf } from "../lib/scenario/links.ts";
import { follow } from "../web/state/following.ts";
import { jsonOf, textOf } from "./support/files.ts";

const page = "file:///index.html";
const view = {
  screen: "Compare",
  lane: "a & b/é",
  at: { operation: 1, iteration: 20, event: 3 },
  staged: ["x", "y z"],
};
const text = '// é𝔸\n{ "registers": { "guestRoot": 0 } }';
const hash = hashOf({ text }, view);

test.each([
  ["as it was made", hash],
  ["at the end of a sentence", `${hash}).`],
  ["escaped for HTML", hash.replaceAll("&", "&amp;")],
  ["folded by a mail program", `${hash.slice(0, -20)}%0A%20${hash.slice(-20)}`],
])("a link opens %s", async (_, link) => {
  expect(await follow(link, page)).toMatchObject({ source: { text }, view });
});

test.each([hash, hashOf({ name: "basics/1-cold-miss", shipped: true }, view)])(
  "wherever %s is cut, the message says so",
  async (whole) => {
    for (let length = 3; length < whole.length; length++)
      await expect(follow(whole.slice(0, length), page), `at ${length}`).rejects.toThrow("cut short");
  },
);

test.each([
  [hash.replace("v=1", "v=2"), "newer release"],
  ["#v=1&example=basics/1-cold-mist", "basics/1-cold-miss"],
  ["#v=1&step=0.1&example=basics/1-cold-miss", "from 1"],
  ["#v=1&url=data:text/plain,{}", "https://"],
])("%s is refused with a fix", async (link, hint) => {
  await expect(follow(link, page)).rejects.toMatchObject({ diagnostic: { hint: expect.stringContaining(hint) } });
});

test.each(["processes", "dump"])("version 1's %s.json still runs", async (name) => {
  const results = await runScenario(textOf(`tests/released/1/${name}.json`));
  expect(results.flatMap(({ mismatches }) => mismatches)).toEqual([]);
});

test.each(jsonOf("tests/released/1/links.json").links)(
  "version 1's link $name still opens at its step",
  async ({ hash, title, view, event }) => {
    const followed = await follow(hash, page);
    expect(followed.view).toEqual(view);
    const { overview, snapshot } = (await new Session().open(followed.source, view.lane, view.at)).value;
    expect([overview.title, snapshot.position, snapshot.events[view.at.event].kind]).toEqual([title, view.at, event]);
  },
);

test("every example that version 1 could link to is still there", () => {
  expect(examples.map(({ id }) => id)).toEqual(expect.arrayContaining(jsonOf("tests/released/1/links.json").examples));
});
