// The parts of Lab's forms.
import type { ReactElement, ReactNode } from "react";
import { onEnter } from "../../ui/enter.ts";
import { Picker } from "../../ui/Picker.tsx";

interface FormProps {
  title: string;
  /** The first is what Enter does. */
  actions: [label: string, act: () => void][];
  children: ReactNode;
}

export function Form({ title, actions, children }: FormProps): ReactElement {
  return (
    <form aria-label={title} onKeyDown={onEnter(() => actions[0]?.[1]())}>
      <div className="toolbar">
        <h2>{title}</h2>
        {actions.map(([label, act]) => (
          <button key={label} type="button" onClick={act}>
            {label}
          </button>
        ))}
      </div>
      {children}
    </form>
  );
}

export function Field({
  name,
  value,
  onChange,
}: {
  name: string;
  value: string;
  onChange(value: string): void;
}): ReactElement {
  return (
    <label className="field">
      {name}
      <input value={value} spellCheck={false} onChange={(event) => onChange(event.target.value)} />
    </label>
  );
}

export function ChoiceField<Key extends string>(props: Parameters<typeof Picker<Key>>[0]): ReactElement {
  return (
    <div className="field">
      <span aria-hidden="true">{props.name}</span>
      <Picker {...props} />
    </div>
  );
}
