import { runScenario } from "../../lib/engine/runs.ts";
import { convert } from "../../lib/scenario/import/convert.ts";
import { jsonOf, textOf } from "./files.ts";

export async function imported(text) {
  const { kind, notes, text: scenario } = await convert("pasted", new Blob([text]));
  const [{ accesses, mismatches, counters }] = await runScenario(scenario, {
    accesses: true,
    find: () => new Blob([text]),
  });
  return { kind, notes, accesses, mismatches, counters, ...JSON.parse(scenario) };
}

export const refusal = (text) =>
  imported(text).then(
    () => "accepted",
    ({ diagnostic }) => `${diagnostic.line}: ${diagnostic.message}`,
  );

export const pastes = jsonOf("tests/vectors/pastes/answers.json");
export const paste = (name) => textOf(`tests/vectors/pastes/${name}`);
export const passedOn = (text) => [
  text,
  text.replaceAll(" ", "\u00a0"),
  `\`\`\`\n${text.replace(/^/gm, "> ")}\n\`\`\`\n`,
  text.replace(/^.+$/gm, '"$&"').replaceAll("\n", "\r\n"),
];
