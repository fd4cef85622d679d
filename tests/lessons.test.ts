import { describe, expect, test } from "vitest";
import { snapshotCache } from "../cli/source-file.ts";
import { predictionAt } from "../lib/course/predictions.ts";
import { checkStops } from "../lib/course/soundness.ts";
import { judgeTask } from "../lib/course/tasks.ts";
import { withOperations } from "../lib/scenario/documents.ts";
import { jsonFilesIn, jsonOf, textOf } from "./support/files.ts";

const lessons = jsonFilesIn("scenarios/lessons");
const sourceOf = (scenario) => ({ name: "lesson.json", text: JSON.stringify(scenario, null, 1) });

test.each([...lessons, ...jsonFilesIn("scenarios/lectures")])("%s has 8 to 15 sound stops", async (path) => {
  expect(jsonOf(path).stops.length).toBeGreaterThanOrEqual(8);
  expect(jsonOf(path).stops.length).toBeLessThanOrEqual(15);
  await checkStops(snapshotCache(), sourceOf(jsonOf(path)));
});

test.each(lessons)("%s asks, and ends with a task that is not yet done", async (path) => {
  const [{ stops }, input] = [jsonOf(path), { text: textOf(path) }];
  expect(stops.filter(({ ask }) => ask)).not.toEqual([]);
  const stop = stops.at(-1);
  const idle = withOperations({ document: jsonOf(path) }, stop.operation ?? 1, [{ op: "compute", instructions: 1 }]);
  for (const tried of [input, { text: JSON.stringify(idle) }]) {
    const findings = await judgeTask(snapshotCache(), input, tried, stop);
    expect(findings.length > 0 && findings.every(({ holds }) => holds)).toBe(false);
  }
});

test("every scheme has a lesson", () => {
  const named = (path) => jsonOf(path).schemes?.map((lane) => lane.scheme ?? lane) ?? [];
  expect(new Set(lessons.flatMap(named))).toEqual(new Set(jsonFilesIn("scenarios").flatMap(named)));
});

test("a prediction's answer is what the engine counts", async () => {
  const lesson = jsonOf("scenarios/lessons/06-twenty-four.json");
  const stop = { ask: { question: "How many?", counter: "references" } };
  const answerOn = async (machine) =>
    (await predictionAt(snapshotCache(), sourceOf({ ...lesson, machine }), stop)).answer;
  expect([await answerOn({}), await answerOn({ host: { format: "ept-5" } })]).toEqual([24, 29]);
});

describe("an instructor's mistake is named, with its stop", () => {
  test.each([
    [{ ask: { question: "?", counter: "refs" } }, /no counter "refs"/],
    [{ ask: { question: "?", choices: ["a", "b"], right: 3 } }, /has no answer/],
    [{ try: { goal: ["references is 4"], solution: [] } }, /is no goal/],
    [{ try: { goal: ["now.guestFaults = 1"], solution: [{ op: "read", address: "0x5a0" }] } }, /does not reach/],
  ])("%j", async (stop, message) => {
    const source = sourceOf({ ...jsonOf(lessons[0]), stops: [{}, stop] });
    const { diagnostic } = await checkStops(snapshotCache(), source).catch((error) => error);
    expect(diagnostic).toMatchObject({ message: expect.stringMatching(message), path: "stops[1]" });
  });
});
