// One sitting in real VS Code, from an empty file to passing tests. Build the .vsix first.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import { URL } from "node:url";

import { eventually, User } from "./user.mjs";
import { onPath, startWorkbench } from "./workbench.mjs";

/** Stands for the web, which nothing in a model may reach. @type {unknown[]} */
const fetched = [];
const web = createServer((request, response) => response.end(void fetched.push(request.url)));
await once(web.listen(0, "127.0.0.1"), "listening");
const remote = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (web.address()).port}`;

/** @param {string} name */
const fixture = (name) => readFileSync(join(import.meta.dirname, name), "utf8");
const vsix = join(import.meta.dirname, `../../oclave-${process.platform}-${process.arch}.vsix`);
const { page, project, requests, close } = await startWorkbench(vsix, {
  "account.puml": "",
  "account.py": fixture("account.py"),
  "hostile.puml": fixture("hostile.puml").replaceAll("REMOTE", remote),
  "sketch.wsd": "@startuml\n[*] --> Off\nOff --> On : press\n@enduml\n",
});
const user = new User(page);
after(async () => {
  web.close();
  await close();
});

let hasFailed = false;

/** Each step builds on the last, so a failure ends the sitting. @param {string} name @param {() => Promise<void>} act */
function step(name, act) {
  test(name, async (context) => {
    if (hasFailed) {
      return context.skip("an earlier step failed");
    }
    try {
      await act();
    } catch (error) {
      hasFailed = true;
      const path = join(tmpdir(), "oclave-vscode-failure.png");
      await page.screenshot({ path });
      context.diagnostic(`The window is pictured in ${path}`);
      throw error;
    }
  });
}

/** @param {string} name */
const saved = (name) => readFileSync(join(project, name), "utf8");
/** @param {string} coverage @param {number} count */
const gutterHas = (coverage, count) =>
  eventually(async () => assert.equal(await user.gutterMarks(coverage), count));
/** @param {string} name */
const tab = (name) => user.preview.getByRole("tab", { name });
/** @param {string} text */
const notice = (text) => user.preview.locator("#notice", { hasText: text });
/** @param {string} verdict @param {string} name */
const explored = (verdict, name) =>
  page.locator(`.test-explorer [aria-label*="${name}"][aria-label*="${verdict}"]`).first();

const GUARD = 23;

step("a snippet fills an empty file, and a lens counts its paths", async () => {
  await user.open("account.puml");
  await user.type("model");
  await user.suggestion("model", /Snippet/);
  await user.line("@enduml").waitFor();
  await user.keys.press("Escape");
  await user.goTo(GUARD, 1);
  await user.lens("0 of 2 paths covered").waitFor();
  await gutterHas("uncovered", 6);
});

step("a slip gets a diagnostic and a quick fix", async () => {
  await user.retype(GUARD, "alt amount <= balanse");
  await user.squiggle("error").waitFor();
  await user.quickFix("`balance`");
  await user.line("alt amount <= balance").waitFor();
  await user.squiggle("error").waitFor({ state: "detached" });
});

step("completion knows the type before a dot", async () => {
  await user.retype(GUARD, "alt amount <= self.");
  await user.suggestion("balance", /Field|Property/);
  await user.line("alt amount <= self.balance").waitFor();
});

step("rename reaches the class, its OCL and the other diagram", async () => {
  await user.keys.press("F2");
  await page.locator(".rename-box input:focus").fill("funds");
  await user.keys.press("Enter");
  await user.line("alt amount <= self.funds").waitFor();
  await user.command("File: Save");
  await eventually(() => assert.equal(saved("account.puml").match(/funds/g)?.length, 6));
  assert.doesNotMatch(saved("account.puml"), /balance/);
});

step("the preview draws the diagram, and a click leads to the source", async () => {
  await user.command("oclave: Open Preview");
  await user.follow(user.drawn("debit(amount)", "uncovered"), "Ln 24, Col 3");
  await user.goTo(2, 1);
  await user.follow(user.drawn("funds : Integer"), "Ln 3, Col 3");
});

step("a half-typed line keeps the last drawing", async () => {
  await user.goTo(GUARD, 1);
  await user.drawn("Customer").waitFor();
  await user.retype(GUARD, "al");
  await notice(`Cannot draw line ${GUARD}`).waitFor();
  assert.ok(await user.drawn("Customer").isVisible());
});

step("a dead branch turns grey as it is typed", async () => {
  await user.retype(GUARD, "alt amount < 0");
  await user.drawn("debit(amount)", "infeasible").waitFor();
  await user.drawn("false", "uncovered").waitFor();
  await gutterHas("infeasible", 3);
});

step("a design fault shows its counterexample", async () => {
  await user.retype(GUARD, "alt amount <= funds + 1");
  await user.goTo(GUARD + 1, 10);
  await user.quickFix("Show the counterexample");
  await user.drawn("funds = ").waitFor();
  await user.preview.locator("#trace", { hasText: "[amount <= funds + 1]" }).waitFor();
  await user.retype(GUARD, "alt amount <= funds");
  await tab("Counterexample").waitFor({ state: "detached" });
});

step("the lens generates tests, and coverage changes everywhere", async () => {
  await user.lens("Generate 2 tests").click();
  await user.lens("2 of 2 paths covered").waitFor();
  await user.drawn("debit(amount)", "covered").waitFor();
  await gutterHas("covered", 6);
  await gutterHas("uncovered", 0);
  await eventually(() => assert.equal(saved("account.suite").match(/^test /gm)?.length, 2));
});

step("each graph has a tab of its own", async () => {
  await tab("VAG").click();
  await user.drawn("control: amount := amount").waitFor();
  await user.preview.locator("svg marker#arrowhead").waitFor({ state: "attached" });
  await tab("Cause-effect").click();
  await user.drawn("C1: amount <= account.funds").waitFor();
  await tab("Diagram").click();
});

step("the Test Explorer passes the suite, and fails a test that the model contradicts", async () => {
  await user.command("Testing: Focus on Test Explorer View");
  await user.command("Test: Run All Tests");
  await explored("Passed", "account.suite").click();
  await user.open("account.puml");
  await user.retype(GUARD + 4, "account --> Customer : true");
  await user.command("Test: Run All Tests");
  await explored("Failed", "account.suite").waitFor();
  await page.locator(".test-explorer .result-summary", { hasText: "1/2" }).waitFor();
  await user.open("account.puml");
  await user.retype(GUARD + 4, "account --> Customer : false");
});

step("generated pytest tests pass in the terminal", async () => {
  await user.command("oclave: Generate Tests With");
  await user.row("On and just off each comparison").click();
  await user.picker.getByRole("button", { name: "OK" }).click();
  await user.row("pytest").click();
  await page.locator(".notification-list-item", { hasText: "tests/test_account.py" }).waitFor();
  assert.ok(existsSync(join(project, "tests", "account_driver.py")));
  await user.command("Terminal: Create New Terminal");
  await page.locator(".terminal.xterm.focus .xterm-rows", { hasText: /\S/ }).waitFor();
  await user.keys.type(`"${onPath("pytest")}" -q\n`);
  await page.locator(".xterm-rows", { hasText: /\.\s+\[100%\]\s*\d passed in/ }).waitFor();
  await user.command("View: Toggle Panel Visibility");
});

step("a file that another extension claims is still served", async () => {
  await user.open("sketch.wsd");
  await user.status("Diagram").waitFor();
  await user.lens("0 of 1 transition covered").waitFor();
  await user.drawn("press").waitFor();
});

step("the walkthrough starts a model and generates its tests", async () => {
  /** @param {string} text */
  const button = (text) => page.locator(".getting-started-step .monaco-button", { hasText: text });
  await user.command("Welcome: Open Walkthrough");
  await user.row("From a diagram to tests").click();
  await page.locator(".getting-started-step", { hasText: "Start a model" }).click();
  await button("New Model").click();
  const path = user.picker.locator("input[type=text]");
  await eventually(async () => assert.match(await path.inputValue(), /account\.puml$/));
  await path.fill(join(project, "first.puml"));
  await user.keys.press("Enter");
  await user.drawn("amount <= balance", "uncovered").waitFor();
  await user.editor.locator(".tab", { hasText: /Welcome|Walkthrough/ }).click();
  await page.locator(".getting-started-step", { hasText: "The tests go to" }).click();
  await button("Generate Tests").click();
  await user.drawn("amount <= balance", "covered").waitFor();
});

step("hostile labels stay text, and nothing is fetched", async () => {
  await user.open("hostile.puml");
  await user.drawn("<script>").waitFor();
  const risky = "#drawing :is(script, a, foreignObject, image:not([href^='data:']), [onerror], [onload])";
  const isHarmless = async () => {
    assert.equal(await user.preview.locator(risky).count(), 0);
    assert.equal(await user.preview.locator("body").getAttribute("data-ran"), null);
  };
  await isHarmless();
  await tab("VAG").click();
  await user.preview.locator("#drawing.graph", { hasText: "onerror" }).waitFor();
  await isHarmless();
  await tab("Diagram").click();
  await user.open("hostile.puml");
  await user.goTo(15, 1);
  await notice("line 15: the preview loads neither").waitFor();
  await isHarmless();

  // The policy holds even for markup that the sanitiser never saw.
  const refused = await user.preview.locator("body").evaluate((body, address) => {
    const directives = new Set();
    return new Promise((resolve) => {
      body.ownerDocument.addEventListener("securitypolicyviolation", (event) => {
        directives.add(event.effectiveDirective);
        if (directives.has("img-src") && directives.has("script-src-attr")) {
          resolve(body.dataset.ran ?? "refused");
        }
      });
      body.insertAdjacentHTML("beforeend", `<img src="${address}/a.png" onerror="document.body.dataset.ran=1">`);
    });
  }, remote);
  assert.equal(refused, "refused");
  assert.deepEqual(fetched, []);
  // VS Code's service worker answers for the extension's own files, under a name of this form.
  const isLocal = /^(|127\.0\.0\.1|vscode-remote\+.*\.vscode-resource\.vscode-cdn\.net)$/;
  assert.deepEqual(requests.filter((it) => !isLocal.test(new URL(it).hostname)), []);
});
