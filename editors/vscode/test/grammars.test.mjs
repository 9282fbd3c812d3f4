// Tokenises with the engine that VS Code uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(import.meta.url);
/** @type {{scopeName: string, path: string, injectTo?: string[]}[]} */
const grammars = require("../package.json").contributes.grammars;

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) =>
    require(`../${grammars.find(({ scopeName }) => scopeName === scope)?.path}`),
  getInjections: (scope) =>
    grammars.filter(({ injectTo }) => injectTo?.includes(scope)).map(({ scopeName }) => scopeName),
});

/**
 * Checks how the innermost scope of each word in `expected` starts.
 * @param {string} scope
 * @param {string} text
 * @param {Record<string, string>} expected
 */
async function check(scope, text, expected) {
  const grammar = await registry.loadGrammar(scope);
  assert(grammar);
  const found = new Map();
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    for (const token of tokens) {
      found.set(line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1));
    }
  }
  for (const [word, start] of Object.entries(expected)) {
    assert(found.get(word)?.startsWith(start), `${word} is ${found.get(word)}, not ${start}`);
  }
}

test("a directive is not a comment", () =>
  check("source.plantuml", "'@context ATM::withdraw\n' remark\na -> b : go()\nalt x", {
    "'@context": "keyword.control.directive",
    "' remark": "comment",
    "->": "keyword.operator.arrow",
    go: "entity.name.function",
    alt: "keyword.control",
  }));

test("a note is prose up to its first clause, and ends", () =>
  check("source.plantuml", "note right of A::f\nif in doubt\npost: a@pre or b\nend note\nclass A", {
    "if in doubt": "meta.note",
    post: "keyword.other.clause",
    "@pre": "variable.language",
    or: "keyword.operator",
    class: "storage.type",
  }));

test("a suite holds OCL", () =>
  check("source.oclave-suite", "test refused of withdraw {\n  then result = 'no' -- why\n}", {
    refused: "entity.name.function",
    then: "keyword.control.suite",
    "'no'": "string",
    "-- why": "comment",
  }));
