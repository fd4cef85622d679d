import type { ReactElement } from "react";
import type { FormatInfo, JsonValue, LaneInfo, Overview, Policy, Setting } from "../../lib/engine/generated.ts";
import { numberOrText, objectIn } from "../../lib/engine/json.ts";
import { bytesText, pageSizeText } from "../../lib/engine/quantities.ts";
import { describedMachine, type withMachineKey, withOption } from "../../lib/scenario/documents.ts";
import { guestFormats, hostFormats, withFormat } from "../../lib/scenario/formats.ts";
import { policies } from "../../lib/scenario/import/replacement.ts";
import { displayOf } from "../../lib/schemes/registry.ts";
import { editScenario } from "../state/editing.ts";
import { schemes } from "../state/opening-example.ts";
import { useOverview } from "../state/session.ts";
import { NumberField } from "../ui/NumberField.tsx";

interface MachineChoice {
  label: string;
  /** Under `machine`. */
  path: string[];
  current: JsonValue;
  choices: [label: string, value: JsonValue][];
}

type Setter = (path: string[], value: JsonValue) => unknown;

export const presets = ["textbook", "xeon-6138", "xeon-4216", "dsp-2011"];

function startChoice(overview: Overview): MachineChoice {
  const current = describedMachine(overview).steadyState ?? false;
  return {
    label: "Start",
    path: ["steadyState"],
    current,
    choices: [
      ["cold", false],
      ["in a steady state", true],
    ],
  };
}

function presetChoice(overview: Overview): MachineChoice {
  return {
    label: "Preset",
    path: ["preset"],
    current: describedMachine(overview).preset ?? "textbook",
    choices: presets.map((name) => [name, name]),
  };
}

function formatChoice(label: string, side: string, { name }: FormatInfo, names: string[]): MachineChoice {
  return { label, path: [side, "format"], current: name, choices: names.map((name) => [name, name]) };
}

function pageSizes(format: FormatInfo): Pick<MachineChoice, "current" | "choices"> {
  const choices = format.pageSizes.map((size): [string, string] => [pageSizeText(size), pageSizeText(size)]);
  return { current: choices[format.leafLevel - 1]?.[1] ?? "", choices };
}

function walkCaches({ indexBits }: FormatInfo): MachineChoice["choices"] {
  const sized = (sizes: number[]): [string, number[]] => {
    const levels = sizes.slice(sizes.length - indexBits.length + 1);
    return [levels.join(", "), levels];
  };
  return [["off", []], sized([1, 1, 1, 1, 1]), sized([2, 2, 2, 4, 32])];
}

function choicesOf({ guest, host, caches, asids, backing, emulated }: LaneInfo): MachineChoice[] {
  const level = (entries: number, ways: number): JsonValue => ({ entries, ways });
  const tlbs: MachineChoice["choices"] = [
    ["none", []],
    ["4 entries", [level(4, 4)]],
    ["16 entries", [level(16, 16)]],
    ["64 in 4 ways", [level(64, 4)]],
    ["64, then 1,536", [level(64, 4), level(1536, 12)]],
  ];
  const own: MachineChoice[] = [
    { label: host ? "Guest pages" : "Pages", path: ["guest", "pageSize"], ...pageSizes(guest) },
    { label: "TLB", path: ["tlb"], current: caches.tlb.map(([entries, ways]) => level(entries, ways)), choices: tlbs },
    {
      label: "Walk cache",
      path: ["walkCache"],
      current: caches.walkCache,
      choices: walkCaches((emulated && host) || guest),
    },
    {
      label: "ASIDs",
      path: ["asids"],
      current: asids,
      choices: [
        ["on", true],
        ["off", false],
      ],
    },
  ];
  if (!host || emulated) return own;
  const nestedTlb = caches.nestedTlb === null ? false : { entries: caches.nestedTlb, ways: caches.nestedTlb };
  return [
    ...own.toSpliced(1, 0, { label: "Host pages", path: ["host", "pageSize"], ...pageSizes(host) }),
    {
      label: "Nested walk cache",
      path: ["nestedWalkCache"],
      current: caches.nestedWalkCache,
      choices: walkCaches(host),
    },
    {
      label: "Nested TLB",
      path: ["nestedTlb"],
      current: nestedTlb,
      choices: [
        ["off", false],
        ["4 entries", level(4, 4)],
        ["16 entries", level(16, 16)],
      ],
    },
    {
      label: "Host backing",
      path: ["host", "backing"],
      current: backing,
      choices: [
        ["eager", "eager"],
        ["lazy", "lazy"],
      ],
    },
  ];
}

function fragmentationChoice({ fragmentation }: LaneInfo): MachineChoice {
  const sizes = [2 ** 12, 2 ** 14, 2 ** 16, 2 ** 21].map((bytes): [string, number] => [bytesText(bytes), bytes]);
  return {
    label: "Largest block",
    path: ["fragmentation"],
    current: fragmentation ?? "none",
    choices: [["any size", "none"], ...sizes],
  };
}

/** `withKey` says whose machine a change is to: every lane's, or the open one's alone. */
export function MachineFields({ withKey }: { withKey: typeof withMachineKey }): ReactElement {
  const overview = useOverview();
  const settings = schemes.find(({ name }) => name === overview.lane.scheme)?.settings ?? [];
  const { guest, host, emulated } = overview.lane;
  const set: Setter = (path, value) => editScenario((now) => withKey(now, path, value));
  return (
    <>
      {settings.map((setting) => (
        <SettingField key={setting.key} setting={setting} />
      ))}
      {displayOf(overview.lane).needsBlocks && <ChoiceField choice={fragmentationChoice(overview.lane)} set={set} />}
      <ChoiceField choice={presetChoice(overview)} set={set} />
      <ChoiceField
        choice={formatChoice(host ? "Guest format" : "Format", "guest", guest, Object.keys(guestFormats))}
        set={(_, format) => editScenario((now) => withFormat(now, String(format), withKey))}
      />
      {host && !emulated && <ChoiceField choice={formatChoice("Host format", "host", host, hostFormats)} set={set} />}
      {choicesOf(overview.lane).map((choice) => (
        <ChoiceField key={choice.label} choice={choice} set={set} />
      ))}
      {!objectIn(overview.document).memory && <ChoiceField choice={startChoice(overview)} set={set} />}
      {overview.lane.frames && <Shortage side={[]} name="Frames" limit={overview.lane.frames} set={set} />}
      {overview.lane.hostFrames && (
        <Shortage side={["host"]} name="Host frames" limit={overview.lane.hostFrames} set={set} />
      )}
      <div>
        <span aria-hidden="true">Instructions per tick</span>
        <NumberField
          name="Instructions per tick"
          value={overview.lane.interval ?? "off"}
          onCommit={(text) => set(["interval"], numberOrText(text))}
        />
      </div>
    </>
  );
}

interface ShortageProps {
  side: string[];
  name: string;
  limit: [frames: number, Policy];
  set: Setter;
}

function Shortage({ side, name, limit: [frames, current], set }: ShortageProps): ReactElement {
  const choices = policies.map((policy): [string, string] => [policy, policy]);
  return (
    <>
      <div>
        <span aria-hidden="true">{name}</span>
        <NumberField name={name} value={frames} onCommit={(text) => set([...side, "frames"], numberOrText(text))} />
      </div>
      <ChoiceField
        choice={{ label: `${name}: replacement`, path: [...side, "replacement"], current, choices }}
        set={set}
      />
    </>
  );
}

function ChoiceField({
  choice: { label, path, current, choices },
  set,
}: {
  choice: MachineChoice;
  set: Setter;
}): ReactElement {
  const known = choices.some(([, value]) => JSON.stringify(value) === JSON.stringify(current));
  return (
    <label>
      {label}
      <select
        value={known ? JSON.stringify(current) : ""}
        onChange={({ target: { value } }) => set(path, JSON.parse(value))}
      >
        {!known && <option value="">as in the file</option>}
        {choices.map(([text, value]) => (
          <option key={text} value={JSON.stringify(value)}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

const mostListedNumbers = 8;

function SettingField({ setting: { key, label, help, words, range, whole } }: { setting: Setting }): ReactElement {
  const overview = useOverview();
  const value = overview.lane.options[key] ?? "";
  const set = (text: string): Promise<boolean> => editScenario((now) => withOption(now, key, numberOrText(text)));
  const [low, high] = range ?? [1, 0];
  const listed = whole && high - low < mostListedNumbers;
  const choices = listed ? [...words, ...Array.from({ length: high - low + 1 }, (_, above) => low + above)] : [];
  return (
    <div>
      <span aria-hidden="true">{label}</span>
      {listed ? (
        <select aria-label={label} value={value} onChange={(event) => set(event.target.value)}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <NumberField name={label} value={value} onCommit={set} />
      )}
      <small>{help}</small>
    </div>
  );
}
