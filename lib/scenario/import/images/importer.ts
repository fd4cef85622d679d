// Making scenarios of memory images. In a browser this runs in a worker, since only there can a file be read without waiting.

import { baseName } from "../../../engine/attachments.ts";
import { ask } from "../../../engine/core.ts";
import type { Answer } from "../../../engine/errors.ts";
import { answer, refuse, settled } from "../../../engine/errors.ts";
import { newId } from "../../../engine/ids.ts";
import type { JsonObject } from "../../../engine/json.ts";
import { imageIn, objectIn, tracesIn } from "../../../engine/json.ts";
import { Pacer } from "../../../engine/pace.ts";
import { bytesText } from "../../../engine/quantities.ts";
import { withFirstLane } from "../../../engine/runs.ts";
import { treeOf } from "../../../engine/syntax.ts";
import type { Input } from "../../../engine/trace-store.ts";
import { TraceStore } from "../../../engine/trace-store.ts";
import { guestFormats } from "../../formats.ts";
import type { Source } from "../../source.ts";
import { inputOf } from "../../source.ts";
import type { Corrections, Findings } from "../kinds.ts";
import type { Conversion } from "../lines.ts";
import { addressIn, hex, linesOf } from "../lines.ts";
import { registersIn } from "../registers.ts";
import { OpenImage } from "./open-image.ts";
import { firstProgram } from "./program.ts";
import { chooseRoots } from "./roots.ts";

export type ImageReader = { [Method in "scenarioOf" | "excerpt"]: ImageImporter[Method] };

/** Above this, a host with small pages would take long to tag every frame for TPT. */
const mostBytesInSmallPages = 2 ** 31;

const roughly = (bytes: number): number => (bytes > 2 ** 24 ? Math.round(bytes / 2 ** 20) * 2 ** 20 : bytes);

export class ImageImporter extends Pacer {
  /** Kept, so that choosing another root does not search again. */
  #latest: { key: string; image: OpenImage } | undefined;

  scenarioOf(
    path: string,
    file: Blob,
    corrections: Corrections,
  ): Promise<Answer<Conversion & Pick<Findings, "roots">>> {
    return answer(async () => {
      const image = this.#open(file, {
        file: path,
        ...(corrections.start?.trim() && { base: hex(addressIn(corrections.start)) }),
      });
      const given = registersIn(linesOf(corrections.registers ?? ""));
      if (corrections.registers !== undefined && Object.values(given).every((value) => value === undefined))
        refuse(
          "There are no registers in that text.",
          "Give what `info registers` prints, in QEMU’s monitor or in gdb.",
        );
      const { setup, roots, assumed } = await chooseRoots(image, given, corrections, this.pace());
      const hasHost = "hostRoot" in setup.registers;
      const guest = objectIn(setup.machine.guest);
      if (!hasHost) {
        const host = {
          format: guestFormats[String(guest.format)]?.[1] ?? "ept",
          ...(guest.granule && { granule: guest.granule }),
        };
        const isLarge = image.facts.bytes > mostBytesInSmallPages && !guest.granule;
        setup.machine.host = { ...host, ...(isLarge && { pageSize: "2MiB" }) };
      }
      const [cpu] = image.facts.cpus;
      const places = {
        pc: given.pc === undefined ? cpu?.pc : hex(given.pc),
        sp: given.sp === undefined ? cpu?.sp : hex(given.sp),
      };
      const scenario = {
        schemes: [...(hasHost ? [] : ["native"]), "nested", "shadow", "agile", "tpt"],
        ...setup,
        memory: image.memory,
        program: await firstProgram(image, setup, places),
      };
      return {
        scenario,
        found: `${bytesText(roughly(image.facts.bytes))} of ${guest.format}`,
        assumed,
        roots,
      };
    });
  }

  /** A scenario that needs no image, since it lists the entries and bytes that its program reads. */
  excerpt(input: Input): Promise<Answer<string>> {
    return answer(async () => {
      const store = new TraceStore();
      const scenario = await store.openInput(input, [], this.pace()).finally(() => store.free());
      const keys = withFirstLane(scenario, (run) => ask<JsonObject | null>(() => run.excerpt()));
      const document = objectIn(treeOf(input.text)?.value);
      const description =
        `${document.description ?? ""} Only the entries and bytes that the program reads are kept of the image.`.trim();
      return keys ? JSON.stringify({ ...document, description, ...keys }, null, 2) : input.text;
    });
  }

  #open(file: Blob, memory: JsonObject): OpenImage {
    const key = JSON.stringify([memory, file.size, (file as File).lastModified]);
    if (this.#latest?.key !== key) {
      const image = new OpenImage(file, memory);
      this.#latest?.image.free();
      this.#latest = { key, image };
    }
    return this.#latest.image;
  }
}

/** What can be sent to others: without its image, if it has one. */
export async function shareable(source: Source, images: ImageReader): Promise<Source> {
  const document = treeOf(source.text)?.value;
  const image = imageIn(document);
  if (image === undefined) return source;
  const files = [...(source.attachments?.files ?? [])].filter(([name]) =>
    tracesIn(document).some((path) => baseName(path) === baseName(name)),
  );
  const text = settled(await images.excerpt(inputOf(source)));
  return { name: source.name, lane: source.lane, text, attachments: { id: newId(), files: new Map(files) } };
}
