import { refuse, settled } from "../lib/engine/errors.ts";
import { jsonOf } from "../lib/engine/results.ts";
import { figureChart, jobsOf, modelledBy, type PaperFigure, type Row, titleOf } from "../lib/lab/papers/figure.ts";
import { cellsOf, figures, headings, markdownOf, scoreText } from "../lib/lab/papers/figures.ts";
import { runAll } from "./jobs.ts";
import { columns, print } from "./output.ts";
import { reporting } from "./scenario-file.ts";

interface Flags {
  only?: string[];
  json?: boolean;
  markdown?: boolean;
  out?: string;
  force?: boolean;
}

/** Each of `names` is a paper's, or a paper's and a figure's, as in "dmt 15". */
function chosenBy(names: string[] | undefined): PaperFigure[] {
  const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z]+|\d+/g) ?? [text];
  const fits = (name: string, { paper, figure }: PaperFigure): boolean =>
    wordsIn(name).every((word) => wordsIn(`${paper} ${figure}`).includes(word));
  for (const name of names?.filter((name) => !figures.some((figure) => fits(name, figure))) ?? [])
    refuse(
      `There is no figure “${name}”.`,
      `Use one of: ${figures.map(({ paper, figure }) => `${paper} ${figure}`).join(", ")}.`,
    );
  return figures.filter((figure) => names?.some((name) => fits(name, figure)) ?? true);
}

export async function papers({ only, json, markdown, out, force }: Flags): Promise<void> {
  await reporting("papers", async (progress) => {
    const shown = chosenBy(only);
    const save = out === undefined ? undefined : (await import("./chart-files.ts")).chartSaver(out, force);
    const jobs = shown.flatMap(jobsOf);
    const answerFor = await runAll(jobs, "-", progress);
    progress.clear();
    for (const job of jobs) settled(answerFor(job) ?? {});
    const rows = shown.flatMap(({ paper, figure, ratios }) =>
      ratios.map(
        (ratio): Row => ({
          paper,
          figure,
          what: ratio.what,
          reported: ratio.reported,
          modelled: modelledBy(ratio, answerFor) ?? 0,
        }),
      ),
    );
    if (save)
      return save(shown.map((figure) => [figureChart(figure, answerFor, []), `${figure.paper} ${figure.figure}`]));
    if (json || markdown) return void process.stdout.write(json ? jsonOf({ figures: rows }) : markdownOf(shown, rows));
    for (const figure of shown)
      await print([
        titleOf(figure),
        ...columns([headings, ...cellsOf(figure, rows)]),
        figure.distance,
        `From the paper: ${figure.theirs}`,
        `Ours: ${figure.ours}`,
        "",
      ]);
    await print([scoreText(rows)]);
  });
}
