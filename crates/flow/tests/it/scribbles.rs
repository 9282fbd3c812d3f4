//! Whatever someone draws, however senseless, lowers to a graph that can be walked.

use crate::walk::{graph, walk_by};

const NAMES: [&str; 7] = ["A", "B", "C", "D", "E", "F", "G"];
const KINDS: [&str; 9] =
    ["choice", "fork", "join", "end", "start", "history", "history*", "entryPoint", "exitPoint"];
const LABELS: [&str; 7] = ["", "", " : go", " : go [x]", " : [y] / act", " : stop", " : [else]"];

fn pick(random: &mut fastrand::Rng, words: &[&'static str]) -> &'static str {
    words[random.usize(..words.len())]
}

fn state_lines(random: &mut fastrand::Rng, depth: u32) -> String {
    let line = |_| {
        let name = pick(random, &NAMES);
        match random.u32(..12) {
            0 | 1 if depth < 3 => {
                format!("state {name} {{\n{}}}\n", state_lines(random, depth + 1))
            }
            2 => "--\n".to_owned(),
            3 | 4 => format!("state {name} <<{}>>\n", pick(random, &KINDS)),
            5 => format!("[*] --> {name}{}\n", pick(random, &LABELS)),
            6 => format!("{name} --> {}\n", pick(random, &["[*]", "[H]", "A[H*]", "B[H]"])),
            _ => format!("{name} --> {}{}\n", pick(random, &NAMES), pick(random, &LABELS)),
        }
    };
    (0..8 - 2 * depth).map(line).collect()
}

fn activity_lines(random: &mut fastrand::Rng, depth: u32) -> String {
    let line = |_| {
        let parts: &[&str] = match random.u32(..if depth < 3 { 12 } else { 1 }) {
            1 => &["if (x) then (no)\n", "else\n", "endif\n"],
            2 => &["while (forever)\n", "endwhile\n"],
            3 => &["repeat\n", "repeat while (y)\n"],
            4 => &["fork\n", "fork again\n", "end fork\n"],
            5 => &["switch (z)\ncase (1)\n", "case ()\n", "endswitch\n"],
            _ => {
                let simple = [
                    ":a;", ":b;", ":c<", "stop", "detach", "break", "label l", "goto l", "(A)",
                    "start",
                ];
                return format!("{}\n", pick(random, &simple));
            }
        };
        let (last, rest) = parts.split_last().unwrap();
        rest.iter()
            .map(|part| format!("{part}{}", activity_lines(random, depth + 1)))
            .collect::<String>()
            + last
    };
    (0..4 - depth).map(line).collect()
}

/// The walk itself asserts that no state is entered or left twice.
#[test]
fn random_diagrams_lower_and_run() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..600 {
        let body = match round % 3 {
            0 => format!("start\n{}", activity_lines(&mut random, 0)),
            _ => format!("[*] --> A\n{}", state_lines(&mut random, 0)),
        };
        let seed = random.u64(..);
        let outcome = std::panic::catch_unwind(|| {
            let (mut random, mut moves) = (fastrand::Rng::with_seed(seed), 0..30);
            walk_by(&graph(&body), |offered| moves.next().map(|_| random.usize(..offered.len())));
        });
        assert!(outcome.is_ok(), "{body}");
    }
}
