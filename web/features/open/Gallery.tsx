import { groups } from "d3-array";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { palettes } from "../../../lib/draw/palette.ts";
import { canvas } from "../../../lib/draw/scene.ts";
import { exampleDescription } from "../../../lib/scenario/example-texts.ts";
import { exampleSource, examples, paperExamples, papersTopic } from "../../../lib/scenario/examples.ts";
import type { Version } from "../../../lib/scenario/source.ts";
import { StageContents } from "../../../lib/schemes/Stage.tsx";
import { notationFor } from "../../../lib/text/notation.ts";
import { Dialog } from "../../panels/Dialog.tsx";
import { useDialog } from "../../state/dialogs.ts";
import type { Draft } from "../../state/drafts.ts";
import { deleteDraft, listDrafts, reopened } from "../../state/drafts.ts";
import { restore } from "../../state/opening.ts";
import { useTheme } from "../../state/preferences.ts";
import { stemOf } from "../../ui/download.ts";
import { stopThumbnails, useThumbnail } from "./thumbnails.ts";

const described = examples.map((example) => ({
  ...example,
  description: exampleDescription(example.id),
}));

type Described = (typeof described)[number];

const topics: [name: string, members: Described[]][] = [
  [papersTopic, paperExamples.flatMap((id) => described.filter((example) => example.id === id))],
  ...groups(described, ({ group }) => group),
];

/** This browser's drafts and the shipped scenarios, under one search. */
export default function Gallery({ onClose }: { onClose(): void }): ReactElement {
  const [query, setQuery] = useState("");
  const [topic, setTopic] = useState(useDialog.getState().topic);
  useEffect(() => stopThumbnails, []);
  const [drafts, setDrafts] = useState(listDrafts);
  const [doomed, setDoomed] = useState<string>();
  const words = query.toLowerCase().split(/\s+/);
  const matches = (...parts: unknown[]): boolean => words.every((word) => parts.join(" ").toLowerCase().includes(word));
  const found = described.filter(({ id, group, title, description, schemes }) =>
    matches(id, group, title, description, schemes),
  );
  const own = drafts.filter(({ name, title }) => matches("drafts", name, title));
  const open = (version: Version): void => {
    onClose();
    restore(version);
  };
  return (
    <Dialog title="Examples and drafts" className="gallery" onClose={onClose}>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search, as in “shadow fault”"
        ref={focusSoon}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setTopic(undefined);
        }}
      />
      <nav className="topics scrolls" aria-label="Topics">
        {[undefined, ...topics.map(([name]) => name)].map((name) => (
          <button key={name ?? ""} type="button" aria-pressed={name === topic} onClick={() => setTopic(name)}>
            {name ?? "Everything"}
          </button>
        ))}
      </nav>
      <div key={topic} className="scrolls">
        {own.length > 0 && topic === undefined && (
          <section aria-label="Recent drafts">
            <h3 className="eyebrow">Recent drafts, kept in this browser</h3>
            {own.map((draft) => (
              <div key={draft.key} className="draft">
                <button type="button" className="card" onClick={async () => open(await reopened(draft))}>
                  <strong>{numberedName(draft, drafts)}</strong>
                  {draft.summary && <span>{String(draft.summary)}</span>}
                  <small>
                    {new Date(draft.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}
                    {draft.lastGood !== undefined && " · has an error"}
                  </small>
                </button>
                <button
                  type="button"
                  className="link"
                  onClick={() => {
                    if (doomed === draft.key) deleteDraft(draft);
                    setDoomed(draft.key);
                    setDrafts(listDrafts());
                  }}
                >
                  {doomed === draft.key ? "Delete for good" : "Delete"}
                </button>
              </div>
            ))}
          </section>
        )}
        {topics
          .filter(([name]) => topic === name || (topic === undefined && name !== papersTopic))
          .map(([name, members]) => [name, members.filter((example) => found.includes(example))] as const)
          .map(
            ([name, members]) =>
              members.length > 0 && (
                <section key={name} aria-label={name}>
                  <h3 className="eyebrow">{name}</h3>
                  {members.map((example) => (
                    <ExampleCard
                      key={example.id}
                      example={example}
                      onOpen={async () => open({ source: await exampleSource(example.id) })}
                    />
                  ))}
                </section>
              ),
          )}
        {found.length + own.length === 0 && <p role="status">Nothing has all of those words.</p>}
      </div>
    </Dialog>
  );
}

function ExampleCard({
  example: { id, title, description },
  onOpen,
}: {
  example: Described;
  onOpen(): void;
}): ReactElement {
  const [card, theme] = [useRef<HTMLButtonElement>(null), useTheme()];
  const shot = useThumbnail(id, card);
  return (
    <button ref={card} type="button" className="card example" data-example-card={id} onClick={onOpen}>
      <svg viewBox={`-20 -16 ${canvas.width + 40} ${canvas.height + 32}`} aria-hidden="true">
        {shot && <StageContents {...shot} say={notationFor(shot.lane)} palette={palettes[theme]} still />}
      </svg>
      <strong>{title}</strong>
      <span>{description}</span>
    </button>
  );
}

/** Namesakes are numbered, from the one that was changed longest ago. */
function numberedName(draft: Draft, all: Draft[]): string {
  const nameOf = ({ title, name }: Draft): string => String(title ?? stemOf(name));
  const namesakes = all.filter((other) => nameOf(other) === nameOf(draft)).reverse();
  return namesakes.length > 1
    ? `${nameOf(draft)} (${namesakes.indexOf(draft) + 1} of ${namesakes.length})`
    : nameOf(draft);
}

/** After the dialog has opened, which moves the focus to its first button. */
function focusSoon(input: HTMLInputElement | null): void {
  setTimeout(() => input?.focus());
}
