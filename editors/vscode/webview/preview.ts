// The webview: shows the pages that the extension sends.
import type { Content, Page, Request } from "../src/messages";
import { render, sanitised } from "./engine";
import { hasOwnColours, originOf, traced } from "./tracing";

const ZOOM_STEP = 1.25;
/** A wide drawing shrinks this far by itself, and then scrolls. */
const LEGIBLE_ZOOM = 0.7;
const editor = acquireVsCodeApi();
const [tabs, notice, drawing, trace, legend] = [
  part("tabs"),
  part("notice"),
  part("drawing"),
  part("trace"),
  part("legend"),
];

let wanted: Page | undefined;
let shown: Page | undefined;
let isDrawing = false;
let zoom: number | "fit" | "legible" = "legible";

function part(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

function send(request: Request): void {
  editor.postMessage(request);
}

function withText(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function isDark(): boolean {
  const kind = document.body.dataset.vscodeThemeKind;
  return kind === "vscode-dark" || kind === "vscode-high-contrast";
}

/** For a drawing whose colours were chosen for a white page. */
function onPaper(svg: SVGSVGElement): SVGSVGElement {
  svg.classList.add("paper");
  return svg;
}

async function draw(content: Content): Promise<SVGSVGElement> {
  switch (content.kind) {
    case "picture":
      return hasOwnColours(content.picture)
        ? onPaper(await traced(content.picture, false))
        : traced(content.picture, isDark());
    case "graph":
      return onPaper(sanitised(content.svg));
    case "counterexample":
      return sanitised(await render(content.counterexample.objects.split("\n"), isDark()));
    case "notice":
      throw new Error(content.text);
  }
}

function tabButton(tab: string, isSelected: boolean): HTMLElement {
  const button = withText("button", tab);
  Object.assign(button, { role: "tab", ariaSelected: String(isSelected) });
  button.addEventListener("click", () => {
    send({ kind: "tab", tab });
  });
  return button;
}

async function show(page: Page): Promise<void> {
  const { content } = page;
  if (page.subject !== shown?.subject) {
    zoom = "legible";
  }
  try {
    drawing.replaceChildren(await draw(content));
    const run = content.kind === "counterexample" ? content.counterexample : undefined;
    notice.textContent = run?.message ?? "";
    trace.replaceChildren(...(run?.trace ?? []).map((step) => withText("li", step)));
    drawing.className = content.kind;
    shown = page;
  } catch (error) {
    notice.textContent = error instanceof Error ? error.message : String(error);
    if (page.subject !== shown?.subject) {
      drawing.replaceChildren();
      trace.replaceChildren();
      shown = undefined;
    }
  }
  tabs.replaceChildren(...page.tabs.map((tab) => tabButton(tab, tab === page.tab)));
  legend.hidden = content.kind !== "graph" && !drawing.querySelector("[data-line]");
  applyZoom();
}

/** Pages that come while one is being drawn are skipped, but for the last. */
async function want(page: Page): Promise<void> {
  wanted = page;
  if (isDrawing) {
    return;
  }
  isDrawing = true;
  for (let done; done !== wanted; ) {
    done = wanted;
    await show(done);
  }
  isDrawing = false;
}

function applyZoom(): void {
  const svg = drawing.querySelector("svg");
  if (svg) {
    const pixels = (scale: number) => `${String(svg.viewBox.baseVal.width * scale)}px`;
    const least = zoom === "legible" ? pixels(LEGIBLE_ZOOM) : "0px";
    svg.style.width =
      typeof zoom === "number" ? pixels(zoom) : `clamp(${least}, 100%, ${pixels(1)})`;
  }
}

function zoomed(factor: number): number {
  const svg = drawing.querySelector("svg");
  return svg ? (factor * svg.getBoundingClientRect().width) / svg.viewBox.baseVal.width : 1;
}

const zoomButtons: Record<string, () => typeof zoom> = {
  "zoom-out": () => zoomed(1 / ZOOM_STEP),
  "zoom-fit": () => "fit",
  "zoom-in": () => zoomed(ZOOM_STEP),
};
for (const [id, next] of Object.entries(zoomButtons)) {
  part(id).addEventListener("click", () => {
    zoom = next();
    applyZoom();
  });
}
drawing.addEventListener("click", ({ target }) => {
  if (shown?.content.kind === "picture" && target instanceof SVGElement) {
    const line = originOf(target, shown.content.picture);
    if (line !== undefined) {
      send({ kind: "reveal", line });
    }
  }
});
addEventListener("message", ({ data }: MessageEvent<Page>) => void want(data));
new MutationObserver(() => wanted && void want({ ...wanted })).observe(document.body, {
  attributeFilter: ["data-vscode-theme-kind"],
});
send({ kind: "ready" });
