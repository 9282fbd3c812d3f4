// What passes between the extension and its webview.

export const COVERAGES = ["covered", "uncovered", "infeasible"] as const;
export type Coverage = (typeof COVERAGES)[number];

/** A diagram as PlantUML, with the line of the file that each of its lines comes from. */
export interface Picture {
  lines: string[];
  origins: number[];
}

export interface Counterexample {
  message: string;
  objects: string;
  trace: string[];
}

export type Content =
  | { kind: "picture"; picture: Picture }
  | { kind: "graph"; svg: string }
  | { kind: "counterexample"; counterexample: Counterexample }
  | { kind: "notice"; text: string };

export interface Page {
  /** Pages about the same thing keep their scroll position, and their last good drawing. */
  subject: string;
  tabs: string[];
  tab: string;
  content: Content;
}

export type Request =
  | { kind: "ready" }
  | { kind: "tab"; tab: string }
  | { kind: "reveal"; line: number };
