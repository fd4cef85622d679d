import { type ReactElement, useCallback } from "react";
import { currentEvent } from "../../../../lib/draw/attempt.ts";
import { splitAddress } from "../../../../lib/draw/geometry.ts";
import { formatOf, indexBits } from "../../../../lib/draw/layers.ts";
import { layerTones } from "../../../../lib/draw/scene.ts";
import type { EntryDetail, TableRef, TableView, Verdict } from "../../../../lib/engine/generated.ts";
import { countText, pageSizeText } from "../../../../lib/engine/quantities.ts";
import { locationOf } from "../../../../lib/engine/views.ts";
import { capitalized, type Notation } from "../../../../lib/text/notation.ts";
import { useAnswer } from "../../../state/answers.ts";
import { useNotation, useOverview, useSnapshot } from "../../../state/session.ts";
import { inspect, openFrame, selectEntry } from "../../../state/walk.ts";
import { walkEngine } from "../../../state/walk-engine.ts";
import { Bits } from "./Bits.tsx";
import { Chips } from "./Chips.tsx";

export function verdictText(verdict: Verdict, { layer, level }: TableRef, say: Notation): string {
  const space = say.output(layer);
  switch (verdict.is) {
    case "table":
      return `${say.levelName(layer, level - 1)} table at ${say.address(space, verdict.address)}`;
    case "switch":
      return `${say.level("guest", level - 1)} table at ${say.address("hPA", verdict.address)}`;
    case "page":
      return `${pageSizeText(verdict.size)} page at ${say.address(space, verdict.address)}`;
    default:
      return verdict.is === "absent" ? "not present" : "illegal";
  }
}

/** An entry that a person opened, as it is at this step. */
export function SelectedEntry({ entry: table }: { entry: TableRef }): ReactElement | null {
  const question = useCallback(async () => {
    const { engine } = await walkEngine();
    const entry = await engine.entry(table);
    return { entry, table: entry && (await engine.table(table, Math.max(0, entry.index - 2), 5)) };
  }, [table]);
  const answer = useAnswer(question);
  return answer?.entry && answer.table ? <EntryDetails table={answer.table} entry={answer.entry} opened /> : null;
}

interface Props {
  table: TableView;
  entry: EntryDetail;
  /** It is not the step's own entry. */
  opened?: boolean;
  /** The level of the guest entry whose address a host walk translates. */
  serves?: number | null;
}

/** How an entry is found, its neighbours, and its bits. */
export function EntryDetails({ table: view, entry, opened, serves }: Props): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const say = useNotation();
  const walking = currentEvent(snapshot).kind === "entry-read";
  const { layer, level, input, space, address } = entry.table;
  const [format, tone] = [formatOf(layer, overview.lane), layerTones[layer]];
  const levels = format.indexBits.map((_, above) => format.indexBits.length - above);
  const indices = splitAddress(input, format, levels).filter((part) => part.level !== null);
  const indexText = (index: number): string => say.field(index, indexBits(format, level));
  return (
    <div className="details scrolls">
      <div>
        <p className="subheading">
          <code className="guest">{`${opened || !walking ? `${capitalized(say.level(layer, level))} for` : "Translating"} ${say.address(say.input(layer), input)}`}</code>
          {serves && layer !== "outer" && <span>{`for ${say.level("guest", serves)}`}</span>}
          {opened && (
            <button type="button" className="link" aria-label="close entry" onClick={() => selectEntry(undefined)}>
              close
            </button>
          )}
        </p>
        <Chips
          chips={indices.map((part) => ({
            ...part,
            label: `${say.levelName(layer, part.level ?? 0)} index`,
            tone: part.level === level ? tone : undefined,
          }))}
        />
      </div>
      <div className="arithmetic">
        <code>{say.number(address)}</code>
        <code>{`+ ${indexText(entry.index)} × ${entry.entryBytes}`}</code>
        <code>{`= ${say.number(entry.address)}`}</code>
        <small>table</small>
        <small>index × size</small>
        <small>{`entry’s ${say.space(space)}`}</small>
      </div>
      <Bits word={entry.word} tone={tone} meaning={`${capitalized(verdictText(entry.verdict, entry.table, say))}.`} />
      <p className="subheading neighbours">
        <button type="button" className="link" onClick={() => inspect({ table: entry.table })}>
          {`open all ${countText(view.entries)}`}
        </button>
        {"address" in entry.verdict && (
          <button
            type="button"
            className="link"
            onClick={() =>
              "address" in entry.verdict &&
              openFrame(locationOf(entry.verdict.is === "switch" ? "hPA" : say.output(layer), entry.verdict.address))
            }
          >
            who maps its frame
          </button>
        )}
      </p>
    </div>
  );
}
