import { type ReactElement, useState } from "react";

/** The text can always be selected, since a browser may refuse the clipboard. */
export function Copyable({ name, text, rows }: { name: string; text: string; rows: number }): ReactElement {
  const [outcome, setOutcome] = useState<[text: string, said: string]>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome([text, "Copied"]);
    } catch {
      setOutcome([text, "Select the text, and copy it"]);
    }
  };
  return (
    <div className="copyable">
      <textarea aria-label={name} readOnly rows={rows} value={text} onFocus={({ target }) => target.select()} />
      <button type="button" className="primary" onClick={copy}>
        Copy
      </button>
      <small role="status">{outcome?.[0] === text && outcome[1]}</small>
    </div>
  );
}
