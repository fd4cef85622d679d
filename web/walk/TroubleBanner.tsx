import type { ReactElement } from "react";
import { useWalk } from "./context.ts";
import { exampleOf } from "./examples.ts";

const shownBeforeColumn = 40;

/** Says where and why some input was refused. What was open stays open beneath it. */
export function TroubleBanner(): ReactElement | null {
  const { store, trouble, overview } = useWalk();
  if (!trouble) return null;
  const { problem, source } = trouble;
  // The text of a change made on the page is not one that the person has seen.
  const line = source.edited ? null : problem.line;
  const start = Math.max(0, (problem.column ?? 1) - 1 - shownBeforeColumn);
  const excerpt =
    line &&
    source.text
      .split("\n", line)
      [line - 1]?.slice(start, start + 110)
      .trim();
  const place = [
    source.edited ? "That change cannot be made" : source.name,
    line && `line ${line}, column ${problem.column}`,
    problem.path,
  ];
  const scheme = overview.lanes.find(([label]) => label === source.lane)?.[1] ?? source.lane;
  const example = source.lane !== overview.lane.label && scheme !== undefined && exampleOf(scheme);
  return (
    <div className="trouble" role="alert">
      <div>
        <p className="eyebrow">{place.filter(Boolean).join(" · ")}</p>
        <p>
          <strong>{problem.message}</strong> {problem.hint}
        </p>
        {excerpt && <code>{excerpt}</code>}
      </div>
      {example && (
        <button type="button" onClick={() => store.open({ name: example.id, text: example.text, lane: scheme })}>
          Open its example
        </button>
      )}
      <button type="button" onClick={() => store.dismissTrouble()}>
        Dismiss
      </button>
    </div>
  );
}
