import { lazy, type ReactElement } from "react";
import { useWalk } from "../walk/context.ts";
import { exampleOf } from "../walk/examples.ts";
import { Loading } from "../walk/Loading.tsx";

export const ImportNote = lazy(() => import("./ImportNote.tsx"));

const shownBeforeColumn = 40;
const mostMendedLetters = 2 ** 20;

/** Says where and why some input was refused. What was open stays open beneath it. */
export function TroubleBanner(): ReactElement | null {
  const { store, trouble, overview, setDrawer } = useWalk();
  if (!trouble) return null;
  const { problem, source } = trouble;
  // Text that the page has changed or made is none that the person has seen.
  const isUnseen = problem.file === undefined && (source.edited || (source.origin && source.text !== ""));
  const line = isUnseen ? null : problem.line;
  const start = Math.max(0, (problem.column ?? 1) - 1 - shownBeforeColumn);
  const excerpt =
    line &&
    problem.file === undefined &&
    source.text
      .split("\n", line)
      [line - 1]?.slice(start, start + 110)
      .trim();
  const place = [
    problem.file ?? (source.edited ? "That change cannot be made" : source.name),
    line && `line ${line}, column ${problem.column}`,
    !source.origin && problem.path,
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
        {source.origin && (
          <Loading>
            <ImportNote origin={source.origin} refused />
          </Loading>
        )}
      </div>
      {line &&
        problem.file === undefined &&
        source.text.length < mostMendedLetters &&
        source.id !== store.getState().source.id && (
          <button
            type="button"
            onClick={() => {
              store.mend(source);
              setDrawer("JSON");
            }}
          >
            Edit it
          </button>
        )}
      {example && (
        <button type="button" onClick={() => store.openExample(example.id, scheme)}>
          Open its example
        </button>
      )}
      <button type="button" onClick={() => store.report(undefined)}>
        Dismiss
      </button>
    </div>
  );
}

export function BrokenTextNote(): ReactElement {
  const { setDrawer } = useWalk();
  return (
    <div className="import-note">
      <p role="status">The scenario’s text has an error, so this is its last good version.</p>
      <button type="button" onClick={() => setDrawer("JSON")}>
        Show the error
      </button>
    </div>
  );
}
