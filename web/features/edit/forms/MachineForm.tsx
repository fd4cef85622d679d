import type { ReactElement } from "react";
import { listIn, objectIn } from "../../../../lib/engine/json.ts";
import { bytesText } from "../../../../lib/engine/quantities.ts";
import { blankFormat } from "../../../../lib/scenario/blanks.ts";
import type { Path } from "../../../../lib/scenario/paths.ts";
import { isWithin, valueAt, withValue } from "../../../../lib/scenario/paths.ts";
import { shapeAt } from "../../../../lib/scenario/schema.ts";
import { useOverview } from "../../../state/session.ts";
import { FormContext, useForm } from "../form.ts";
import { Field, Labelled } from "./Field.tsx";
import { Fields, Folded, Group, List, MoreFields, useFieldKeys } from "./groups.tsx";

const machine = ["machine"];

export function MachineForm(): ReactElement {
  const overview = useOverview();
  const { diagnostic } = useForm();
  const described = overview.lanes.find(([label]) => label === overview.lane.label)?.[2];
  return (
    <>
      <div className="inputs">
        <Field path={[...machine, "preset"]} fallback="textbook" />
        <Field path={[...machine, "physicalBits"]} />
        <Field path={[...machine, "asids"]} fallback="yes" />
        <Field path={[...machine, "cores"]} fallback="1" />
      </div>
      <Paging side="guest" name="Guest paging" />
      <Paging side="host" name="Host paging" />
      <Group name="TLB, first level first">
        <Levels
          cache="tlb"
          noun="TLB level"
          described={objectIn(described).tlb ?? [{ entries: 16 }]}
          fresh={{ entries: 64, ways: 4 }}
        />
      </Group>
      <Group name="Walk caches: entries per level, such as 2, 4, 32">
        <Field path={[...machine, "walkCache"]} fallback="off" />
        <Field path={[...machine, "nestedWalkCache"]} fallback="off" />
        <Field path={[...machine, "nestedTlb", "entries"]} label="Nested TLB entries" fallback="off" />
      </Group>
      <Folded name="Data caches" open={isWithin(diagnostic, [...machine, "caches"])}>
        <Levels cache="caches" noun="data cache" described={objectIn(described).caches} fresh={{ size: "32KiB" }} />
      </Folded>
      <MoreFields name="Short memory" path={machine} keys={["frames", "replacement"]} />
      <MoreFields name="The host’s memory" path={[...machine, "host"]} keys={["frames", "replacement", "dirtyLog"]} />
      <MoreFields name="Ticks and fragmentation" path={machine} keys={["interval", "fragmentation"]} />
      <Folded name="Costs, in cycles" open={isWithin(diagnostic, [...machine, "costs"])}>
        {overview.lane.prices.map(({ key, cycles }) => (
          <Field key={key} path={[...machine, "costs", key]} fallback={String(cycles)} />
        ))}
      </Folded>
    </>
  );
}

/** The levels that a preset or the default supplies are shown, and written out at the first change. */
function Levels({
  cache,
  noun,
  described,
  fresh,
}: {
  cache: string;
  noun: string;
  described: unknown;
  fresh: Record<string, string | number>;
}): ReactElement {
  const form = useForm();
  const path = [...machine, cache];
  const levels = valueAt(form.document, path) ?? listIn(described as never);
  const document = objectIn(withValue(form.document, path, levels));
  const set: typeof form.set = (inner, value) => form.set(path, valueAt(withValue(document, inner, value), path));
  return (
    <FormContext value={{ ...form, document, set }}>
      <List path={path} noun={noun} fresh={() => fresh}>
        {(level) => (
          <>
            <Fields path={level} keys={[cache === "tlb" ? "entries" : "size"]} />
            <Field path={[...level, "ways"]} fallback={cache === "tlb" ? "all" : "8"} />
            <Field path={[...level, "replacement"]} fallback="lru" />
            <Field path={[...level, "serves"]} fallback="both" />
          </>
        )}
      </List>
    </FormContext>
  );
}

function Paging({ side, name }: { side: "guest" | "host"; name: string }): ReactElement {
  const { document, diagnostic, set } = useForm();
  const [own, path] = [
    [...machine, side],
    [...machine, side, "format"],
  ];
  const [format, { words }] = [valueAt(document, path), shapeAt(document, path)];
  const isCustom = objectIn(format) === format;
  const chosen = isCustom ? "custom" : String(format ?? "").toLowerCase();
  return (
    <Group name={name}>
      <Labelled label="Format">
        {(id) => (
          <select
            id={id}
            aria-invalid={!isCustom && isWithin(diagnostic, path)}
            value={chosen}
            onChange={({ target: { value } }) => set(path, value === "custom" ? blankFormat : value || undefined)}
          >
            <option value="">{`(${words[0]?.value})`}</option>
            {[...words.map(({ value }) => String(value)), "custom"].map((word) => (
              <option key={word}>{word}</option>
            ))}
          </select>
        )}
      </Labelled>
      <Field path={[...own, "pageSize"]} fallback="smallest" />
      {side === "host" && <Field path={[...own, "backing"]} />}
      {(chosen.startsWith("aarch64") || valueAt(document, [...own, "levels"]) !== undefined) && (
        <>
          <Field path={[...own, "levels"]} fallback="as needed" />
          <Field path={[...own, "granule"]} fallback="4KiB" />
          <Field path={[...own, "addressBits"]} fallback="48" />
        </>
      )}
      {side === "host" && <Field path={[...own, "accessedDirty"]} label="EPT keeps accessed and dirty bits" />}
      {side === "guest" && /^(aarch64|sv)/.test(chosen) && (
        <Field path={[...own, "accessedDirty"]} label="Hardware sets accessed and dirty bits" />
      )}
      {isCustom && <CustomFormat path={path} />}
    </Group>
  );
}

function CustomFormat({ path }: { path: Path }): ReactElement {
  const [required, optional] = useFieldKeys(path);
  const { indexBits, offsetBits, frameBits } = objectIn(valueAt(useForm().document, path));
  const [indices, offset] = [listIn(indexBits).map(Number), Number(offsetBits)];
  const input = indices.reduce((sum, bits) => sum + bits, offset);
  const output = offset + Number(frameBits);
  return (
    <div className="inputs wide">
      <Fields path={path} keys={required} />
      {input + output < 128 && (
        <small className="wide">
          {`Addresses of ${input} bits, split ${[...indices, offset].join(" / ")}, lead to ones of ${output} bits. A page has ${bytesText(2 ** offset)}.`}
        </small>
      )}
      <MoreFields name="Flag bits" path={path} keys={optional} />
    </div>
  );
}
