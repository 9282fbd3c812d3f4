// The webview: shows the pages that the extension sends.
import type { Content, Page, Request } from "../src/messages";
import { render, sanitised } from "./engine";
import { originOf, traced } from "./tracing";

const ZOOM_STEP = 1.25;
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
/** Absent while the drawing fits the width. */
let zoom: number | undefined;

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

async function draw(content: Content): Promise<SVGSVGElement> {
  switch (content.kind) {
    case "picture":
      return traced(content.picture, isDark());
    case "graph":
      return sanitised(content.svg);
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
    zoom = undefined;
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
    svg.style.width = `${String(svg.viewBox.baseVal.width * (zoom ?? 1))}px`;
    svg.style.maxWidth = zoom ? "none" : "100%";
  }
}

function zoomBy(factor: number | undefined): void {
  const svg = drawing.querySelector("svg");
  const scale = svg ? svg.getBoundingClientRect().width / svg.viewBox.baseVal.width : 1;
  zoom = factor && scale * factor;
  applyZoom();
}

const zoomButtons = { "zoom-out": 1 / ZOOM_STEP, "zoom-fit": undefined, "zoom-in": ZOOM_STEP };
for (const [id, factor] of Object.entries(zoomButtons)) {
  part(id).addEventListener("click", () => {
    zoomBy(factor);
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
