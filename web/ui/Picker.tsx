import type { ReactElement } from "react";

interface PickerProps<Key extends string> {
  name: string;
  value: Key;
  choices: [Key, string][];
  onChange(value: NoInfer<Key>): void;
}

export function Picker<Key extends string>({ name, value, choices, onChange }: PickerProps<Key>): ReactElement {
  return (
    <select aria-label={name} value={value} onChange={(event) => onChange(event.target.value as Key)}>
      {choices.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}
