// PlantUML text to SVG that is safe to show.
import { renderToString } from "@plantuml/core";
import purifier from "dompurify";

const PARTS = new Set(["themes.js", "emoji.js", "openiconic.js"]);

Object.assign(globalThis, {
  /** The engine calls this for each script that a diagram needs. Only its own parts are here. */
  PLANTUML_STDLIB_LOADER(name: string, loaded: () => void, failed: (why: string) => void): void {
    const refuse = () => {
      failed("the preview does not have PlantUML's standard library");
    };
    if (PARTS.has(name)) {
      import(new URL(name, import.meta.url).href).then(loaded, refuse);
    } else {
      refuse();
    }
  },
});

/** The engine draws one diagram at a time, so wait for each before asking for the next. */
export function render(lines: string[], dark: boolean): Promise<string> {
  return new Promise((resolve, reject) => {
    const fail = (message: string) => {
      reject(new Error(message));
    };
    renderToString(lines, resolve, fail, { dark });
  });
}

/** Without scripts, links, styles and addresses. The page's security policy is a second guard. */
export function sanitised(svg: string): SVGSVGElement {
  const fragment = purifier.sanitize(svg, {
    USE_PROFILES: { svg: true, svgFilters: true },
    ADD_ATTR: ["dominant-baseline"],
    FORBID_TAGS: ["a", "style"],
    FORBID_ATTR: ["style"],
    RETURN_DOM_FRAGMENT: true,
  });
  const root = fragment?.querySelector("svg");
  if (!root) {
    throw new Error("the drawing is empty");
  }
  for (const image of root.querySelectorAll("image, feImage")) {
    if (!(image as SVGImageElement).href.baseVal.startsWith("data:")) {
      image.remove();
    }
  }
  return root;
}
