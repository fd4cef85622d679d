import { readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { plainDiagnostic, refuse } from "../lib/engine/errors.ts";
import type { ViewName } from "../lib/engine/generated.ts";
import { ImageImporter, shareable } from "../lib/scenario/import/images/importer.ts";
import type { View } from "../lib/scenario/view.ts";
import { type ExportHost, filesOf } from "../lib/slides/export/files.ts";
import { type Format, formats } from "../lib/slides/export/formats.ts";
import { stillSize } from "../lib/slides/export/stills.ts";
import { lookIn } from "../lib/slides/look.ts";
import { openWalkthrough } from "../lib/slides/walkthrough.ts";
import { print, report } from "./output.ts";
import { drawn, png } from "./raster.ts";
import { reporting } from "./scenario-file.ts";
import { siteFile } from "./site.ts";
import { snapshotCache, sourceIn } from "./source-file.ts";
import { picturesLike, stamped } from "./stamps.ts";
import { writeAll } from "./write.ts";

interface Options {
  format?: Format;
  out?: string;
  scheme?: string;
  beside?: string;
  compare?: boolean;
  everyStep?: boolean;
  view?: ViewName;
  theme?: string;
  numbers?: string;
  panels?: string;
  force?: boolean;
}

/** `--out` is a folder, unless it ends as a format's files do. */
function targetOf(file: string, { format, out = "." }: Options): { format: Format; folder: string; stem: string } {
  const { dir, name, ext } = parse(out);
  const ending = ext.slice(1).toLowerCase().replace(/^md$/, "marp");
  const named = Object.keys(formats).find((known) => known === ending) as Format | undefined;
  if (named && format && named !== format)
    refuse(`"${out}" is no name for --format ${format}.`, "Leave out --format, or give a folder.");
  if (named) return { format: named, folder: dir, stem: name };
  if (!format)
    refuse(
      "It is not said what to export.",
      `Give --out a name such as talk.pdf, or --format one of: ${Object.keys(formats).join(", ")}.`,
    );
  return { format, folder: out, stem: file === "-" ? "walkthrough" : parse(file).name };
}

export async function exportFile(file: string, options: Options): Promise<void> {
  await reporting(file, async () => {
    const [{ folder, ...target }, { scheme, beside, compare }] = [targetOf(file, options), options];
    const view: View = {
      screen: compare || beside ? "Compare" : "Walk",
      lane: scheme,
      staged: beside ? [scheme ?? "", beside] : undefined,
      shown: options.view && { view: options.view },
    };
    const request = {
      ...target,
      look: lookIn(options),
      view,
      everyStep: Boolean(options.everyStep || scheme || beside || compare || options.view),
    };
    const host: ExportHost = {
      png,
      pixels: (svg) => drawn(svg, stillSize[0], ({ width, height, pixels }) => ({ width, height, data: pixels })),
      hasSystemFonts: false,
      shareable: (source) => shareable(source, new ImageImporter()),
      singleFile: async () => readFileSync(siteFile("pagewalk.html"), "utf8"),
      warn: (message, hint) => report(file, "warning", plainDiagnostic(message, hint)),
    };
    const files = await filesOf(await openWalkthrough(snapshotCache(), await sourceIn(file), request), request, host);
    await writeAll(folder, await Promise.all(files.map(stamped)), options.force, picturesLike(files, target.stem));
    await print(files.map(({ name }) => join(folder, name)));
  });
}
