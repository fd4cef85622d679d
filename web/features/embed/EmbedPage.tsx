import type { ReactElement } from "react";
import { useStore } from "zustand";
import { hashOf } from "../../../lib/scenario/links.ts";
import { viewOfSlide } from "../../../lib/slides/stops.ts";
import { pageAddress } from "../../panels/cautions.ts";
import { Embed } from "./embed.ts";
import { Player } from "./Player.tsx";

export function embedPage(): ReactElement {
  return <EmbedPage embed={new Embed()} />;
}

function EmbedPage({ embed }: { embed: Embed }): ReactElement {
  const { playback, look, press, isRecorded } = embed;
  const { walkthrough, slide } = useStore(playback.store);
  const example = slide?.stop.example;
  const source = example ? { name: example, text: "", shipped: true } : walkthrough?.source;
  const hash = source && hashOf(source, slide ? viewOfSlide(slide) : { screen: "Walk" });
  return (
    <main className="embed">
      <h1 className="unseen">{walkthrough?.title ?? "Pagewalk"}</h1>
      <Player playback={playback} look={look} onPress={press}>
        {isRecorded ? (
          <small>WebAssembly is refused here, so these stops are recorded.</small>
        ) : (
          <a href={pageAddress() + (hash ?? "")} target="_blank" rel="noreferrer">
            Open in Pagewalk
          </a>
        )}
      </Player>
    </main>
  );
}
