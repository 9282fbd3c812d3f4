//! Random machines with data, against a plain search of their short runs.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::machines::machine;

const MACHINES: u64 = 25;
const STATES: usize = 3;
const EVENTS: usize = 7;
const DEPTH: usize = 6;

/// Of `x`, `y` and the argument `n`.
type Function<T> = (&'static str, fn(i64, i64, i64) -> T);

const GUARDS: [Function<bool>; 7] = [
    ("n >= 0", |_, _, n| n >= 0),
    ("x > 4", |x, _, _| x > 4),
    ("x < 0", |x, _, _| x < 0),
    ("x = 3", |x, _, _| x == 3),
    ("x < y", |x, y, _| x < y),
    ("x + y = 2 * n + 3", |x, y, n| x + y == 2 * n + 3),
    ("y > 2 and x < n", |x, y, n| y > 2 && x < n),
];
const EFFECTS: [Function<(i64, i64)>; 6] = [
    ("x := x + 2", |x, y, _| (x + 2, y)),
    ("x := x - 1", |x, y, _| (x - 1, y)),
    ("x := n", |_, y, n| (n, y)),
    ("y := y + n", |x, y, n| (x, y + n)),
    ("x := x + 1; y := y + 1", |x, y, _| (x + 1, y + 1)),
    ("y := x", |x, _, _| (x, x)),
];

struct Transition {
    from: usize,
    to: usize,
    guard: Function<bool>,
    effect: Function<(i64, i64)>,
}

fn taken(transitions: &[Transition]) -> BTreeSet<usize> {
    let (mut states, mut taken) = (BTreeSet::from([(0, (0, 0))]), BTreeSet::new());
    for _ in 0..DEPTH {
        for ((state, (x, y)), n) in states.clone().into_iter().cartesian_product(0..=3) {
            for (index, it) in transitions.iter().enumerate() {
                if it.from == state && it.guard.1(x, y, n) {
                    taken.insert(index);
                    states.insert((it.to, it.effect.1(x, y, n)));
                }
            }
        }
    }
    taken
}

#[test]
fn whatever_a_short_run_takes_is_covered() {
    let mut proofs = 0;
    for seed in 0..MACHINES {
        let mut random = Rng::with_seed(seed);
        let transition = |index: usize| Transition {
            from: index % STATES,
            to: if index + 1 < STATES { index + 1 } else { random.usize(..STATES) },
            guard: GUARDS[if index < STATES { 0 } else { random.usize(..GUARDS.len()) }],
            effect: EFFECTS[random.usize(..EFFECTS.len())],
        };
        let transitions = (0..EVENTS).map(transition).collect_vec();
        let line = |(index, it): (usize, &Transition)| {
            format!("S{} --> S{} : e{index} [{}] / {}", it.from, it.to, it.guard.0, it.effect.0)
        };
        let behaviour =
            format!("[*] --> S0\n{}", transitions.iter().enumerate().map(line).format("\n"));
        let operations = (0..EVENTS).map(|index| format!("e{index}(n : Integer)")).collect_vec();
        let members = format!("x : Integer = 0; y : Integer = 0; {}", operations.join("; "));
        let rules = operations
            .iter()
            .map(|it| format!("context M::{it}\npre: n >= 0 and n <= 3"))
            .join("\n");
        let statuses = machine(&members, &rules, &behaviour).statuses("transition");
        for index in taken(&transitions) {
            assert!(statuses[index].ends_with(" covered"), "{statuses:#?}\n{behaviour}");
        }
        proofs += statuses.iter().filter(|it| it.ends_with(" infeasible")).count();
    }
    assert!(proofs >= 10, "only {proofs} transitions were proved infeasible");
}
