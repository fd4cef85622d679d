// How long the Tables and Memory views take to answer on a large machine, before and after its tables are in use.
import { millisecondsFor, open, rounded } from "./common.mjs";

const [bytes, count] = [2 ** 37, 1e6];
const requests = [
  { view: "tables" },
  ...["pages", "2MiB", "regions", "bytes"].map((zoom) => ({ view: "memory", zoom })),
];

/** @type {Record<string, object>} */
const rows = {};
for (const scheme of ["nested", "shadow", "tpt", "pvdmt"]) {
  const timeline = open({ scheme, machine: {}, bytes, pattern: "gups", count }).timeline(0);
  for (const action of [0, count - 1]) {
    timeline.seek(action, Number.MAX_SAFE_INTEGER);
    while (!JSON.parse(timeline.work()).done);
    const { physical } = JSON.parse(timeline.snapshot()).events.at(-1).outcome;
    /** @param {object} request */
    const time = (request) =>
      millisecondsFor(() => JSON.parse(timeline.view(JSON.stringify({ ...request, rows: 18 }))));
    const [tables = 0, ...memory] = requests.map(time);
    rows[`${scheme}, 128 GiB, after access ${action + 1}`] = {
      "Tables, ms": rounded(tables),
      "Memory, slowest zoom, ms": rounded(Math.max(...memory)),
      "who maps a frame, ms": rounded(millisecondsFor(() => timeline.frame(`"hPA:${physical}"`))),
    };
  }
  timeline.free();
}
console.table(rows);
