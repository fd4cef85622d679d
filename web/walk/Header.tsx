import { type ReactElement, useRef } from "react";
import type { Radix } from "../narration/notation.ts";
import { useWalk } from "./context.ts";
import { examples } from "./examples.ts";
import type { Preferences, SetPreferences } from "./preferences.ts";
import type { Source } from "./store.ts";

export function Header({
  preferences,
  setPreferences,
}: {
  preferences: Preferences;
  setPreferences: SetPreferences;
}): ReactElement {
  const { store, source, canUndo, inspect } = useWalk();
  const picker = useRef<HTMLInputElement>(null);
  const otherTheme = preferences.theme === "dark" ? "light" : "dark";
  return (
    <header>
      <h1>Pagewalk</h1>
      <ScenarioPicker />
      <button type="button" onClick={() => picker.current?.click()}>
        Open…
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) store.openFile(file);
          // So that choosing the same file again, once mended, opens it again.
          currentTarget.value = "";
        }}
      />
      <button type="button" onClick={() => save(source)}>
        Save
      </button>
      <button type="button" aria-disabled={!canUndo} onClick={() => store.undo()}>
        Undo
      </button>
      <select
        className="pushed"
        aria-label="Numbers"
        value={preferences.radix}
        onChange={(event) => setPreferences({ radix: event.target.value as Radix })}
      >
        <option value="hex">Hex</option>
        <option value="binary">Binary</option>
        <option value="decimal">Decimal</option>
      </select>
      <button type="button" onClick={() => setPreferences({ theme: otherTheme })}>
        {otherTheme === "dark" ? "Dark" : "Light"} theme
      </button>
      <button type="button" onClick={() => inspect({ page: "help" })}>
        Help
      </button>
    </header>
  );
}

function ScenarioPicker(): ReactElement {
  const { store, source, overview } = useWalk();
  const shipped = examples.find(({ text }) => text === source.text);
  const open = (id: string): void => {
    const example = examples.find((example) => example.id === id);
    if (example) store.open({ name: id, text: example.text });
  };
  return (
    <select
      className="scenario"
      aria-label="Scenario"
      value={shipped?.id ?? ""}
      onChange={(event) => open(event.target.value)}
    >
      {!shipped && <option value="">{`${overview.title ?? source.name}${source.edited ? " (changed)" : ""}`}</option>}
      {[...new Set(examples.map(({ group }) => group))].map((group) => (
        <optgroup key={group} label={group}>
          {examples
            .filter((example) => example.group === group)
            .map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}

function save({ name, text }: Source): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${name.replace(/^.*\/\d*-?|\.jsonc?$/g, "")}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}
