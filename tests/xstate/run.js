// Reads a list of `{machine, events}`. For each, prints the actions and then the active leaf states, at the
// start and after every event.
import { readFileSync } from "node:fs";
import { createMachine, initialTransition, transition } from "xstate";

const leaves = (value) =>
  typeof value === "string"
    ? [value]
    : Object.entries(value).flatMap(([name, inner]) => (leaves(inner).length ? leaves(inner) : [name]));

function run({ machine, events }) {
  const logic = createMachine(machine);
  const steps = [initialTransition(logic)];
  for (const type of events) {
    steps.push(transition(logic, steps.at(-1)[0], { type }));
  }
  return steps.map(([state, actions]) => [actions.map((it) => it.type), leaves(state.value).sort()]);
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(run)));
