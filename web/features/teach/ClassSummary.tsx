import { mean, sum } from "d3-array";
import type { ReactElement } from "react";
import { slipsIn } from "../../../lib/coursework/marks.ts";
import { rounded, type Score } from "../../../lib/coursework/scores.ts";
import { counted } from "../../../lib/engine/quantities.ts";

const mostSlips = 8;

/** Where those who handed in lost their points. */
export function ClassSummary({ scores }: { scores: Score[] }): ReactElement {
  const slips = slipsIn(scores).filter(({ students }) => students > 0);
  return (
    <>
      <h2>Common mistakes</h2>
      {slips.length === 0 && <p className="description">Nobody made one of the known slips.</p>}
      <dl className="slips">
        {slips.slice(0, mostSlips).map(({ slip, students, meaning }) => (
          <div key={slip}>
            <dt>{counted(students, "student")}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      {scores.length > 0 && <h2>Mean by part</h2>}
      <dl className="part-means">
        {scores[0]?.parts.map(({ name, points }, index) => {
          const earned = rounded(mean(scores, ({ parts }) => parts[index]?.score) ?? 0);
          const isPartial = sum(scores, ({ parts }) => parts[index]?.unmarked) > 0;
          return (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                {`${earned} of ${points}${isPartial ? " so far" : ""}`}
                <progress aria-hidden max={points} value={earned} />
              </dd>
            </div>
          );
        })}
      </dl>
    </>
  );
}
