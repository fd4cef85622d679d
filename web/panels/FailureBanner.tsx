import { lazy, type ReactElement } from "react";
import { exampleOf } from "../../lib/scenario/examples.ts";
import { mend, returnToLastGood } from "../state/editing.ts";
import { setDrawer } from "../state/navigation.ts";
import { openExample } from "../state/opening.ts";
import { reportFailure, useOverview, useSession } from "../state/session.ts";
import { Loading } from "../ui/Loading.tsx";

export const ImportNote = lazy(() => import("./ImportNote.tsx"));

const shownBeforeColumn = 40;
const mostMendedLetters = 2 ** 20;

/** Says where and why some input was refused. What was open stays open beneath it. */
export function FailureBanner(): ReactElement | null {
  const failure = useSession((state) => state.failure);
  const overview = useOverview();
  if (!failure) return null;
  const { diagnostic, source } = failure;
  // Text that the page has changed or made is none that the person has seen.
  const isUnseen = diagnostic.file === undefined && (source.edited || (source.origin && source.text !== ""));
  const isChange = source.edited && source.id === useSession.getState().source.id;
  const origin = isChange ? undefined : source.origin;
  const line = isUnseen ? null : diagnostic.line;
  const start = Math.max(0, (diagnostic.column ?? 1) - 1 - shownBeforeColumn);
  const excerpt =
    line &&
    diagnostic.file === undefined &&
    source.text
      .split("\n", line)
      [line - 1]?.slice(start, start + 110)
      .trim();
  const place = [
    diagnostic.file ?? (isChange ? "That change cannot be made" : source.name),
    line && `line ${line}, column ${diagnostic.column}`,
    !origin && diagnostic.path,
  ];
  const scheme = overview.lanes.find(([label]) => label === source.lane)?.[1] ?? source.lane;
  const example = source.lane !== overview.lane.label && scheme !== undefined && exampleOf(scheme);
  return (
    <div className="failure" role="alert">
      <div>
        <p className="eyebrow">{place.filter(Boolean).join(" · ")}</p>
        <p>
          <strong>{diagnostic.message}</strong> {diagnostic.hint}
        </p>
        {excerpt && <code>{excerpt}</code>}
        {origin && (
          <Loading>
            <ImportNote origin={origin} refused />
          </Loading>
        )}
      </div>
      {line &&
        diagnostic.file === undefined &&
        source.text.length < mostMendedLetters &&
        source.id !== useSession.getState().source.id && (
          <button
            type="button"
            onClick={() => {
              mend(source);
              setDrawer("JSON");
            }}
          >
            Edit it
          </button>
        )}
      {example && (
        <button type="button" onClick={() => openExample(example.id, scheme)}>
          Open its example
        </button>
      )}
      <button type="button" onClick={() => reportFailure(undefined)}>
        Dismiss
      </button>
    </div>
  );
}

export function BrokenTextNote(): ReactElement {
  return (
    <div className="import-note">
      <p role="status">The scenario’s text has an error, so this is its last good version.</p>
      <button type="button" onClick={() => setDrawer("JSON")}>
        Show the error
      </button>
      <button type="button" onClick={returnToLastGood}>
        Go back to it
      </button>
    </div>
  );
}
