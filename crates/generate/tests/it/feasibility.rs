//! On random small interactions, the solver and brute force agree on which paths are feasible.

use fastrand::Rng;

use crate::harness::{Case, typed};

const CLASSES: &str = "class A {\n x : Integer\n f(n : Integer)\n}\nclass B {\n y : Integer\n add(k : Integer)\n}\nA \"1 a\" -- \"1 b\" B
note as N
 context A inv: x >= 0 and x <= 3
 context B inv: y >= 0 and y <= 3
 context A::f(n : Integer) pre: n >= 0 and n <= 2
 context B::add(k : Integer) pre: k <> 2 post: y = y@pre + k
end note";

fn value(random: &mut Rng) -> &'static str {
    ["x", "n", "b.y", "v", "1", "2", "x - n", "v + 1"][random.usize(..8)]
}

fn guard(random: &mut Rng) -> String {
    let comparison = format!(
        "{} {} {}",
        value(random),
        ["<", "<=", "=", "<>", ">"][random.usize(..5)],
        value(random)
    );
    match random.usize(..5) {
        0 => format!("{comparison} {} {}", ["and", "or"][random.usize(..2)], guard(random)),
        _ => comparison,
    }
}

fn block(random: &mut Rng, depth: usize) -> String {
    let statement = |random: &mut Rng| match random.usize(..if depth == 0 { 3 } else { 8 }) {
        0 => format!("A -> b : add({})\n", value(random)),
        1 => format!("A -> A : {} := {}\n", ["x", "v"][random.usize(..2)], value(random)),
        2 => "A -> A : v := v + 1\n".to_owned(),
        3 | 4 => format!("opt {}\n{}end\n", guard(random), block(random, depth - 1)),
        5 => format!(
            "alt {}\n{}else\n{}end\n",
            guard(random),
            block(random, depth - 1),
            block(random, depth - 1)
        ),
        6 => format!("break {}\n{}end\n", guard(random), block(random, 0)),
        _ => format!("loop 0, 2 [{}]\n{}end\n", guard(random), block(random, 0)),
    };
    (0..random.usize(1..=2)).map(|_| statement(random)).collect()
}

fn every_input() -> String {
    let inputs = itertools::iproduct!(0..=3, 0..=3, 0..=2);
    inputs
        .map(|(x, y, n)| format!("test t{x}{y}{n} of it {{\n given a : A {{ x = {x}, b = b }}, b : B {{ y = {y} }}\n when a.f({n})\n}}\n"))
        .collect()
}

#[test]
fn the_solver_agrees_with_running_every_input() {
    let (suite, mut totals) = (every_input(), [0, 0]);
    for seed in 0..40 {
        let body =
            format!("[-> A : f(n)\nA -> A : v := n\n{}", block(&mut Rng::with_seed(seed), 2));
        let case = typed(CLASSES, "A::f", &body);
        let solved = case.generate("").report.obligations;
        let tried = Case::new(case.text()).with_suite(&suite).task("").report(None);
        for (solved, tried) in solved.iter().zip(&tried.obligations) {
            let is_feasible = tried.status.name() == "covered";
            assert_eq!(
                solved.status.name(),
                if is_feasible { "covered" } else { "infeasible" },
                "{}\n{body}",
                solved.obligation.id
            );
            totals[usize::from(is_feasible)] += 1;
        }
        let fails = tried.tests.iter().any(|test| !test.passes());
        assert_eq!(
            case.faults().iter().any(|fault| !fault.starts_with("dead-guard")),
            fails,
            "{body}"
        );
    }
    assert!(totals.iter().all(|&total| total > 50), "{totals:?}");
}
