// From shapes back to the lines that drew them.
import type { Coverage, Picture } from "../src/messages";
import { render, sanitised } from "./engine";

const PAINTS: Record<string, Coverage | undefined> = {
  "0072B2": "covered",
  D55E00: "uncovered",
  "999999": "infeasible",
};
/** Where the server writes a colour: in a label, an arrow and a state's border. */
const PAINTED = /(?<=<color:#|[[,]#| ##(?:\[\w+\])?)[0-9A-F]{6}/g;
const FIRST_TRACER = 0x5b0101;

export function hasOwnColours({ lines }: Picture): boolean {
  const styling = /^\s*(skinparam|!theme|<style>)|#\w|<color:\w/i;
  return lines.some((line) => styling.test(line.replace(PAINTED, "")));
}

/**
 * PlantUML does not say which line drew a message or an action. So each coloured piece is drawn in a
 * colour of its own, by which its shapes are then found, and the style sheet paints them to suit the theme.
 */
export async function traced(picture: Picture, dark: boolean): Promise<SVGSVGElement> {
  const tracers = new Map<string, { line: number; coverage: Coverage }>();
  const lines = picture.lines.map((text, line) =>
    text.replace(PAINTED, (colour) => {
      const coverage = PAINTS[colour];
      if (!coverage) {
        return colour;
      }
      const tracer = (FIRST_TRACER + tracers.size).toString(16).toUpperCase();
      tracers.set(`#${tracer}`, { line, coverage });
      return tracer;
    }),
  );
  const svg = sanitised(await render(lines, dark));
  refuseComplaint(svg, picture);
  for (const part of ["fill", "stroke"]) {
    for (const shape of svg.querySelectorAll<SVGElement>(`[${part}]`)) {
      const tracer = tracers.get(shape.getAttribute(part) ?? "");
      if (tracer) {
        shape.setAttribute(part, "currentColor");
        shape.classList.add(tracer.coverage);
        shape.dataset.line = String(tracer.line);
      }
    }
  }
  return svg;
}

/** PlantUML draws its complaint in place of the diagram, which would flash at each half-typed line. */
function refuseComplaint(svg: SVGSVGElement, { lines, origins }: Picture): void {
  const texts = [...svg.querySelectorAll("text")].map((text) => text.textContent.trim());
  const place = /^\[From textarea \(line (\d+)\) \]$/m.exec(texts.join("\n"));
  if (place) {
    const line = Number(place[1]) - 1;
    const reason = /^\s*!include\w*\s+(<|\w+:\/\/)/.test(lines[line] ?? "")
      ? "the preview loads neither the standard library nor anything remote"
      : texts.at(-1);
    throw new Error(`Cannot draw line ${String((origins[line] ?? 0) + 1)}: ${reason ?? ""}`);
  }
}

/** The line of the file that a shape comes from, if that can be told. */
export function originOf(shape: SVGElement, picture: Picture): number | undefined {
  const group = shape.closest<SVGElement>("[data-source-line]")?.dataset.sourceLine;
  const line = shape.dataset.line ?? lineWithWords(shape, picture, Number(group ?? 0)) ?? group;
  return line === undefined ? undefined : picture.origins[Number(line)];
}

/** Plain text is looked for in the source. Of equal labels, the nth drawn is the nth written. */
function lineWithWords(shape: SVGElement, { lines }: Picture, start: number): number | undefined {
  const words = shape.textContent.trim().replace(/^\[(.*)\]$/, "$1");
  if (!(shape instanceof SVGTextElement) || !words) {
    return undefined;
  }
  const escaped = words.replace(/[^\p{L}\p{N}_ ]/gu, (it) => `\\u{${hexadecimal(it)}}`);
  const linesWith = (pattern: string) => {
    const expression = new RegExp(pattern, "u");
    const holds = (text: string, line: number) =>
      line >= start && !/^\s*['@]/.test(text) && expression.test(text);
    return lines.flatMap((text, line) => (holds(text, line) ? [line] : []));
  };
  const scope = shape.closest("[data-source-line], svg");
  const texts = [...(scope?.querySelectorAll("text:not([data-line])") ?? [])];
  const position = texts.filter((it) => it.textContent === shape.textContent).indexOf(shape);
  const asLabel = linesWith(`(^|[:(]|\\\\n)\\s*${escaped}\\s*($|[;)]|\\\\n)`);
  return asLabel[position] ?? asLabel[0] ?? linesWith(`(?<!\\w)${escaped}(?!\\w)`)[0];
}

function hexadecimal(letter: string): string {
  return (letter.codePointAt(0) ?? 0).toString(16);
}
