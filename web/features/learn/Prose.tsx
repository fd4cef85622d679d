import { type ReactElement, useState } from "react";
import { glossary } from "../../../lib/text/glossary.ts";

const terms = glossary.map(([term]) => term).sort((a, b) => b.length - a.length);
const anyTerm = new RegExp(`\\b((?:${terms.join("|")})(?:’?s)?)\\b(?!-)`, "i");

function entryOf(word: string): (typeof glossary)[number] | undefined {
  return glossary.find(([term]) =>
    [term, `${term}s`, `${term}’s`].some((form) => form.toLowerCase() === word.toLowerCase()),
  );
}

/** Text in which the first use of each term opens its entry in the glossary. */
export function Prose({ children }: { children: string }): ReactElement {
  const [opened, open] = useState<ReturnType<typeof entryOf>>();
  const pieces = children.split(anyTerm).map((text) => ({ text, entry: entryOf(text) }));
  return (
    <>
      <p className="prose">
        {[...pieces.entries()].map(([number, { text, entry }]) =>
          entry && pieces.findIndex((piece) => piece.entry === entry) === number ? (
            <button
              key={number}
              type="button"
              className="term"
              aria-expanded={entry === opened}
              onClick={() => open(entry === opened ? undefined : entry)}
            >
              {text}
            </button>
          ) : (
            text
          ),
        )}
      </p>
      {opened && (
        <p className="meaning" role="note">
          <strong>{opened[0]}.</strong> {opened[1]}
        </p>
      )}
    </>
  );
}
