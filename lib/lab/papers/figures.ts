import { ratioText } from "../../charts/parts.tsx";
import { agileFigures } from "./agile.ts";
import { dmtFigures } from "./dmt.ts";
import { dspFigures } from "./dsp.ts";
import { isNear, type PaperFigure, type Row, rowIn, titleOf } from "./figure.ts";
import { hsptFigures } from "./hspt.ts";
import recordedJson from "./recorded.json";
import { tptFigures } from "./tpt.ts";

export const figures: PaperFigure[] = [...dmtFigures, ...tptFigures, ...agileFigures, ...dspFigures, ...hsptFigures];

export const papers = [...new Set(figures.map(({ paper }) => paper))];

/** What `pagewalk papers --json` printed when `npm run papers` was last run. */
export const recorded: Row[] = recordedJson.figures;

export function scoreText(rows: Pick<Row, "reported" | "modelled">[]): string {
  return `${rows.filter(isNear).length} of ${rows.length} ratios are within a quarter of the paper’s.`;
}

/** For each ratio of `figure`: what it is, both numbers, and whether they are near. */
export function cellsOf(figure: PaperFigure, rows: Row[]): string[][] {
  return figure.ratios
    .flatMap((ratio) => rowIn(rows, figure, ratio) ?? [])
    .map((row) => [row.what, ratioText(row.reported), ratioText(row.modelled), isNear(row) ? "yes" : "no"]);
}

export const headings = ["Ratio", "The paper", "Pagewalk", "Near"];

export function markdownOf(shown: PaperFigure[], rows: Row[]): string {
  const sections = shown.map((figure) => {
    const table = [headings, headings.map(() => "---"), ...cellsOf(figure, rows)].map(
      (cells) => `| ${cells.join(" | ")} |`,
    );
    const inputs = `- **From the paper:** ${figure.theirs}\n- **Ours:** ${figure.ours}`;
    return [`### ${titleOf(figure)}`, table.join("\n"), figure.distance, inputs].join("\n\n");
  });
  return `${[scoreText(rows), ...sections].join("\n\n")}\n`;
}
