// Covers the transitions of a flat machine the way XState's graph tools do: the shortest path to each state,
// and then each event that it takes. Prints the number of steps and of transitions.
import { readFileSync } from "node:fs";
import { assign, createMachine } from "xstate";
import { getShortestPaths } from "xstate/graph";

const hops = JSON.parse(readFileSync(process.argv[2], "utf8"));
const states = {};
for (const { from, to, event, count, counts } of hops) {
  (states[`S${from}`] ??= { on: {} }).on[`e${event}`] = {
    target: `S${to}`,
    guard: ({ context }) => count === null || context.count === count,
    actions: assign({ count: ({ context }) => (counts ? (context.count + 1) % 21 : context.count) }),
  };
}
const machine = createMachine({ context: { count: 0 }, initial: "S0", states });
const paths = getShortestPaths(machine, { limit: Infinity });
const exits = new Map();
hops.forEach((hop) => exits.set(`S${hop.from}`, [...(exits.get(`S${hop.from}`) ?? []), hop]));
const covered = new Set();
let steps = 0;
for (const { state, weight } of paths) {
  for (const hop of exits.get(state.value)) {
    if (!covered.has(hop) && state.can({ type: `e${hop.event}` })) {
      covered.add(hop);
      steps += weight + 1;
    }
  }
}
console.log(steps, covered.size);
