// zlib's own decoder, which checks each member's length and CRC. DecompressionStream would too, but browsers refuse a
// second member, and pako's Inflate class stops in silence at a member that ends with a piece.
import {
  Z_BUF_ERROR,
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  ZStream,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
} from "pako";
import { refuse } from "./errors.ts";

const gzipWindowBits = 16 + 15;
const outputBytes = 2 ** 18;

function damaged(cause: string): never {
  return refuse(`The gzip data is cut or damaged (${cause}).`, "Copy or compress it again.");
}

export class Gunzip {
  readonly #stream = new ZStream();
  #isBetweenMembers = false;

  constructor() {
    zlibInflateInit2(this.#stream, gzipWindowBits);
  }

  *push(input: Uint8Array, isLast: boolean): Generator<Uint8Array<ArrayBuffer>> {
    const stream = Object.assign(this.#stream, { input, next_in: 0, avail_in: input.length });
    let output = new Uint8Array(outputBytes);
    Object.assign(stream, { output, next_out: 0, avail_out: outputBytes });
    for (let isFull = false; isFull || stream.avail_in > 0; ) {
      // Tapes and some archivers pad with zeros, which gzip accepts too.
      for (; this.#isBetweenMembers && input[stream.next_in] === 0; stream.next_in++) stream.avail_in--;
      if (this.#isBetweenMembers && stream.avail_in === 0) break;
      const status = zlibInflate(stream, Z_NO_FLUSH);
      if (status !== Z_OK && status !== Z_STREAM_END && status !== Z_BUF_ERROR) damaged(stream.msg);
      this.#isBetweenMembers = status === Z_STREAM_END;
      if (this.#isBetweenMembers) zlibInflateReset(stream);
      isFull = stream.avail_out === 0;
      if (!isFull) continue;
      yield output;
      output = new Uint8Array(outputBytes);
      Object.assign(stream, { output, next_out: 0, avail_out: outputBytes });
    }
    if (isLast && !this.#isBetweenMembers) damaged("it ends too early");
    if (stream.next_out > 0) yield output.slice(0, stream.next_out);
  }
}
