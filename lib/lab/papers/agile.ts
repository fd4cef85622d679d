// Gandhi, Hill and Swift, "Agile Paging for Efficient Memory Virtualization", IEEE Micro 2017.
import { workloadOf, xeon } from "./dmt.ts";
import { specWorkload } from "./dsp.ts";
import { type PaperFigure, scenarioOf } from "./figure.ts";

const scenario = scenarioOf(
  "Agile paging, Figure 5",
  ["native", "nested", "shadow", "agile"].map((scheme) => ({ scheme, label: scheme })),
  xeon,
  [
    specWorkload("gcc", "random", "900MiB"),
    specWorkload("mcf", "random", "1700MiB"),
    workloadOf("canneal", "1GiB"),
    workloadOf("memcached"),
  ],
);

export const agileFigures: PaperFigure[] = [
  {
    paper: "Agile",
    figure: "Figure 5",
    subject: "time against its two halves",
    ratios: [
      {
        what: "The better of nested and shadow ÷ agile",
        reported: 1.12,
        scenario,
        of: ["nested", "shadow"],
        over: ["agile"],
      },
      { what: "Agile ÷ native, at worst", reported: 1.04, scenario, of: ["agile"], over: ["native"], on: "worst" },
    ],
    theirs: "Programs from SPEC CPU2006, PARSEC and big-memory servers; and the policy of two writes.",
    ours: "Four of those programs and their sizes; gcc’s and mcf’s faults, from the DSP paper; and the DMT paper’s machine, as the article names none.",
    distance:
      "Agile paging leads by less, because the article gives no rates of table updates, and of our four programs only gcc makes many.",
  },
];
