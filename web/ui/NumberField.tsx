import type { ReactElement } from "react";

interface Props {
  name: string;
  value: string | number;
  onCommit(text: string): void;
}

/** Takes effect on Enter or on leaving it. The core judges the text, and says what is wrong with it. */
export function NumberField({ name, value, onCommit }: Props): ReactElement {
  const commit = ({ value: text }: HTMLInputElement): void => {
    if (text !== String(value)) onCommit(text);
  };
  return (
    <input
      key={value}
      aria-label={name}
      defaultValue={value}
      spellCheck={false}
      onBlur={(event) => commit(event.currentTarget)}
      onKeyDown={(event) => event.key === "Enter" && commit(event.currentTarget)}
    />
  );
}
