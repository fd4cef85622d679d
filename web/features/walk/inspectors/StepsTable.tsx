import type { ReactElement } from "react";
import { stepsOf } from "../../../../lib/draw/attempt.ts";
import { actorOf, narrate } from "../../../../lib/schemes/registry.ts";
import { actorName, referenceText } from "../../../../lib/text/sentences.ts";
import { useNotation, useOverview, useSnapshot } from "../../../state/session.ts";
import { move } from "../../../state/stepping.ts";

/** The whole action in words: the picture's equal for a screen reader, and for copying into homework. */
export function StepsTable(): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const say = useNotation();
  return (
    <div className="scrolls listing prose">
      <table>
        <thead>
          <tr>
            <th>step</th>
            <th>reference</th>
            <th>actor</th>
            <th>what happens</th>
            <th>{`entry’s ${say.space("hPA")}`}</th>
            <th>entry</th>
          </tr>
        </thead>
        <tbody>
          {stepsOf(snapshot).map(({ event, number, phase, reference }) => (
            <tr key={number} aria-current={phase === "current"}>
              <td>
                <button
                  type="button"
                  className="link"
                  onClick={() => move(({ action }) => ({ action, event: number }))}
                >
                  {number + 1}
                </button>
              </td>
              <td>{reference && referenceText(event, reference)}</td>
              <td>{actorName(actorOf(event, overview.lane), say)}</td>
              <td>{narrate(event, overview.lane, say)}</td>
              <td>{event.kind === "entry-read" && <code>{say.number(event.physical)}</code>}</td>
              <td>{event.kind === "entry-read" && <code>{say.number(event.value)}</code>}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
