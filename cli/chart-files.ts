import { join, parse } from "node:path";
import type { Chart } from "../lib/charts/chart.ts";
import { plainDiagnostic, refuse } from "../lib/engine/errors.ts";
import { chartFile, chartSvg } from "../lib/slides/export/chart-file.tsx";
import { chartFormats } from "../lib/slides/export/formats.ts";
import { missingLetters } from "../lib/slides/export/letters.ts";
import { print, report } from "./output.ts";
import { png } from "./raster.ts";
import { writeAll } from "./write.ts";

/** It checks `out` now, before the runs. Of several charts, each has its name added to the file's. */
export function chartSaver(out: string, force?: boolean): (charts: [Chart, name: string][]) => Promise<void> {
  const { dir, name: stem, ext } = parse(out);
  const format =
    chartFormats.find((known) => known === ext.slice(1).toLowerCase()) ??
    refuse(
      `"${out}" is no name for a chart.`,
      `End it with one of: ${chartFormats.map((known) => `.${known}`).join(", ")}.`,
    );
  return async (charts) => {
    const stemFor = (name: string): string =>
      charts.length > 1 ? `${stem}-${name.toLowerCase().replace(/[^a-z\d]+/g, "-")}` : stem;
    const files = await Promise.all(charts.map(([chart, name]) => chartFile(chart, stemFor(name), format, png)));
    const missing =
      (format === "png" || format === "pdf") && missingLetters(charts.map(([chart]) => chartSvg(chart)).join(""));
    if (missing) await report(out, "warning", plainDiagnostic(missing, "Write SVG, which uses your own fonts too."));
    await writeAll(dir, files, force);
    await print(files.map(({ name }) => join(dir, name)));
  };
}
