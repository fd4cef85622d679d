import { type ReactElement, useState } from "react";
import { exampleDescription } from "../../../lib/scenario/example-texts.ts";
import { exampleSource, examples } from "../../../lib/scenario/examples.ts";
import type { Version } from "../../../lib/scenario/source.ts";
import { Dialog } from "../../panels/Dialog.tsx";
import type { Draft } from "../../state/drafts.ts";
import { deleteDraft, listDrafts, reopened } from "../../state/drafts.ts";
import { restore } from "../../state/opening.ts";
import { stemOf } from "../../ui/download.ts";

const described = examples.map((example) => ({
  ...example,
  description: exampleDescription(example.id),
}));

/** This browser's drafts and the shipped scenarios, under one search. */
export default function Gallery({ onClose }: { onClose(): void }): ReactElement {
  const [query, setQuery] = useState("");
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
        placeholder="Search by scheme or subject, such as “shadow fault”"
        ref={focusSoon}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <div className="scrolls">
        {own.length > 0 && (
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
        {[...new Set(found.map(({ group }) => group))].map((group) => (
          <section key={group} aria-label={group}>
            <h3 className="eyebrow">{group}</h3>
            {found
              .filter((example) => example.group === group)
              .map(({ id, title, description, schemes }) => (
                <button
                  key={id}
                  type="button"
                  className="card"
                  onClick={async () => open({ source: await exampleSource(id) })}
                >
                  <strong>{title}</strong>
                  <span>{description}</span>
                  <small>{[...new Set(schemes)].join(" · ")}</small>
                </button>
              ))}
          </section>
        ))}
        {found.length + own.length === 0 && <p role="status">Nothing has all of those words.</p>}
      </div>
    </Dialog>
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
