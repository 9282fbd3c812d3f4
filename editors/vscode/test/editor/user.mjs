// What a user does and sees in VS Code. Each step waits for its effect.
import { setTimeout } from "node:timers/promises";

import { PATIENCE } from "./workbench.mjs";

const POLL = 100;
/** How long a gesture gets to take effect before it is repeated. */
const ATTEMPT = { timeout: 4000 };

/** Repeats `check` until it does not throw. @param {() => unknown} check */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return void (await check());
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(POLL);
    }
  }
}

export class User {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.keys = page.keyboard;
    this.editor = page.locator(".editor-group-container").first();
    this.picker = page.locator(".quick-input-widget");
    this.preview = page
      .frameLocator("iframe.webview.ready[src*='extensionId=oclave.oclave']")
      .frameLocator("#active-frame");
  }

  /** One attempt to type into the quick pick and take a row. @param {string} text @param {string} row */
  async pick(text, row) {
    await this.page.locator(".monaco-workbench .statusbar").waitFor();
    await this.keys.press("F1");
    await this.picker.locator("input[type=text]").fill(text, ATTEMPT);
    await this.row(row).waitFor(ATTEMPT);
    await this.row(row).click();
  }

  /** @param {string} text */
  row(text) {
    return this.picker.locator(".monaco-list-row", { hasText: text }).first();
  }

  /** @param {string} title */
  async command(title) {
    await eventually(() => this.pick(`>${title}`, title));
  }

  /** @param {string} name */
  async open(name) {
    await eventually(async () => {
      await this.pick(name, name);
      await this.editor.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor(ATTEMPT);
    });
  }

  /** @param {number} line @param {number} column */
  async goTo(line, column) {
    await eventually(async () => {
      // A webview reports a click late, and can so take the focus back from the editor.
      await this.keys.press("Escape");
      await this.editor.locator(".tab.active .label-name").click(ATTEMPT);
      await this.editor.locator(".monaco-editor.focused").first().waitFor(ATTEMPT);
      // Not by the quick pick: the click focuses the editor a moment later, which would close it.
      const keys = ["Control+Home", ...Array(line - 1).fill("ArrowDown"), ...Array(column - 1).fill("ArrowRight")];
      for (const key of keys) {
        await this.keys.press(key);
      }
      await this.status(`Ln ${line}, Col ${column}`).waitFor(ATTEMPT);
    });
  }

  /** Clicks in the preview until the editor shows the place. @param {import("playwright-core").Locator} shape @param {string} place */
  async follow(shape, place) {
    await eventually(async () => {
      await shape.click();
      await this.status(place).waitFor(ATTEMPT);
    });
  }

  /** @param {string} text */
  async type(text) {
    await this.keys.insertText(text);
    await this.line(text).waitFor();
  }

  /** Replaces a line, but for its indentation. @param {number} line @param {string} text */
  async retype(line, text) {
    await this.goTo(line, 1);
    await this.keys.press("End");
    await this.keys.press("Shift+Home");
    await this.type(text);
  }

  /** @param {string} text */
  status(text) {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  /** @param {string} text */
  line(text) {
    return this.editor.locator(".view-line", { hasText: text }).first();
  }

  /** @param {string} text */
  lens(text) {
    return this.editor.locator(".codelens-decoration a", { hasText: text }).first();
  }

  /** @param {"error" | "warning"} severity */
  squiggle(severity) {
    return this.editor.locator(`.squiggly-${severity}`).first();
  }

  /** The kind tells it from a word that VS Code finds in the text. @param {string} text @param {RegExp} kind */
  async suggestion(text, kind) {
    const rows = this.page.locator(".suggest-widget .monaco-list-row", { hasText: text });
    await this.choose("Control+Space", rows.and(this.page.getByLabel(kind)).first());
  }

  /** @param {string} title */
  async quickFix(title) {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await this.choose("Control+.", row);
  }

  /** A menu holds what was known when it opened, so it is opened until the row is there. @param {string} shortcut @param {import("playwright-core").Locator} row */
  async choose(shortcut, row) {
    await eventually(async () => {
      await this.keys.press("Escape");
      await this.keys.press(shortcut);
      await row.waitFor(ATTEMPT);
    });
    // An action menu ignores clicks until the pointer has moved.
    await row.hover({ force: true });
    await row.click();
  }

  /** How many lines in view have this gutter mark. @param {string} coverage */
  gutterMarks(coverage) {
    return this.editor.locator(".glyph-margin-widgets > div").evaluateAll((marks, icon) => {
      /** @param {Element} mark */
      const image = (mark) => mark.ownerDocument.defaultView?.getComputedStyle(mark).backgroundImage;
      return marks.filter((mark) => decodeURIComponent(image(mark) ?? "").includes(icon)).length;
    }, `/${coverage}.svg`);
  }

  /** Text in the preview's drawing. @param {string} text @param {string} [coverage] */
  drawn(text, coverage) {
    const selector = coverage ? `svg text.${coverage}` : "svg text";
    return this.preview.locator(selector, { hasText: text }).first();
  }
}
