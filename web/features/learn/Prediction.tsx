import { type ReactElement, useState } from "react";
import type { Ask } from "../../../lib/engine/generated.ts";
import { onEnter } from "../../ui/enter.ts";
import { Prose } from "./Prose.tsx";

export function Prediction({
  ask: { question, choices },
  onAnswer,
}: {
  ask: Ask;
  onAnswer(typed: string): void;
}): ReactElement {
  const [typed, setTyped] = useState("");
  return (
    <>
      <h3 className="eyebrow">Predict</h3>
      <Prose>{question}</Prose>
      {choices ? (
        choices.map((choice) => (
          <button key={choice} type="button" className="choice" onClick={() => onAnswer(choice)}>
            {choice}
          </button>
        ))
      ) : (
        <div className="toolbar counting">
          <input
            aria-label="Your prediction"
            value={typed}
            autoComplete="off"
            onChange={({ target }) => setTyped(target.value)}
            onKeyDown={onEnter(() => onAnswer(typed))}
          />
          <button type="button" className="primary" onClick={() => onAnswer(typed)}>
            See
          </button>
        </div>
      )}
    </>
  );
}
