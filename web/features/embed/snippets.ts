// What to paste into each host.
import { escaped, frameSnippet } from "../../../lib/slides/embed-keys.ts";
import { protocolVersion } from "./protocol.ts";

interface Embedded {
  link: string;
  /** The same walkthrough in the whole app. */
  appLink: string;
  title: string;
  stops: number;
  plugin: string;
}

function deckFrame({ link, title, stops }: Embedded, more: string): string {
  return `<iframe data-pagewalk data-stops="${stops}" title="${escaped(title)}" ${more}\n  data-src="${escaped(link)}"></iframe>`;
}

export const hosts: Record<string, { use: string; snippet(embedded: Embedded): string }> = {
  "Web page": {
    use: "For Canvas, Moodle or any page: paste it in the HTML editor.",
    snippet: frameSnippet,
  },
  "reveal.js": {
    use: "Each stop becomes a fragment, and prints as a page.",
    snippet: (embedded) => `<section>
${deckFrame(embedded, 'width="960" height="680" style="max-width: none; max-height: none"')}
</section>

<!-- Once, after reveal.js. Add the plugin to your own call of initialize. -->
<script src="${escaped(embedded.plugin)}"></script>
<script>Reveal.initialize({ plugins: [RevealPagewalk] });</script>`,
  },
  Quarto: {
    use: "For format: revealjs. The script is needed once, and registers itself.",
    snippet: (embedded) => `##

\`\`\`{=html}
${deckFrame(embedded, 'data-external="1" width="1050" height="640"')}
<script src="${escaped(embedded.plugin)}" data-external="1" data-register></script>
\`\`\``,
  },
  Slidev: {
    use: "One slide, with a click for each stop. For Slidev’s own export, use PNG.",
    snippet: ({ link, title, stops }) => `---
clicks: ${stops - 1}
---

<iframe ref="frame" title="${escaped(title)}" class="absolute inset-0 w-full h-full"
  src="${escaped(link)}"></iframe>

<script setup>
import { onUnmounted, ref, watch } from "vue";
const frame = ref();
const show = () => frame.value?.contentWindow?.postMessage(
  { pagewalk: ${protocolVersion}, type: "goto", stop: $clicks.value + 1, driven: true }, "*");
function hear({ source, data }) {
  if (source !== frame.value?.contentWindow || data?.pagewalk !== ${protocolVersion}) return;
  if (data.type === "ready") show();
  if (data.type !== "navigate") return;
  window.focus();
  data.direction === "next" ? $nav.value.next() : $nav.value.prev();
}
watch($clicks, show);
addEventListener("message", hear);
onUnmounted(() => removeEventListener("message", hear));
</script>`,
  },
};
