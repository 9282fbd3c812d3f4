//! The solver's worker processes.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use oclave_model::ir::Model;
use oclave_solve::{
    Cancellation, Encoder, Observation, Posed, Solver, Sort, Symbolic, Term, Verdict, search,
};

fn oclave(argument: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oclave"));
    command.arg(argument);
    command
}

/// With the number of processes that it has started.
fn pool() -> (Solver, Arc<AtomicUsize>) {
    let started = Arc::new(AtomicUsize::new(0));
    let counter = started.clone();
    let solver = Solver::launching(move || {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(oclave("worker"))
    });
    (solver, started)
}

fn half_of(solver: &Solver, whole: i64) -> Option<i64> {
    let outcome = search(&Model::default(), solver, &|encoder: &mut Encoder| {
        let (terms, half) = (encoder.terms, encoder.terms.variable(Sort::Integer));
        Posed {
            goals: vec![terms.equal(terms.add(half, half), terms.integer(whole))],
            observations: vec![Observation {
                tag: 0,
                guard: Term::TRUE,
                value: Symbolic::number(half),
            }],
            ..Posed::default()
        }
    });
    outcome.witnesses.first()?.values[0].1.as_i64()
}

/// Thirty pigeons in twenty-nine holes, which no search finishes.
fn hopeless(solver: &Solver) -> Verdict {
    let mut outcome = search(&Model::default(), solver, &|encoder: &mut Encoder| {
        let terms = encoder.terms;
        let pigeons: Vec<_> =
            (0..30).map(|_| [(); 29].map(|()| terms.variable(Sort::Boolean))).collect();
        let mut conditions: Vec<_> = pigeons.iter().map(|holes| terms.any(*holes)).collect();
        for (place, one) in pigeons.iter().enumerate() {
            let clashes = pigeons[..place].iter().flat_map(|other| one.iter().zip(other));
            conditions.extend(clashes.map(|(&one, &other)| terms.not(terms.and(one, other))));
        }
        let goal = if encoder.is_bounded() { terms.all(conditions) } else { Term::TRUE };
        Posed { goals: vec![goal], ..Posed::default() }
    });
    outcome.verdicts.remove(0)
}

#[test]
fn one_warm_worker_answers_problem_after_problem() {
    let (solver, started) = pool();
    assert_eq!([8, 7, -10].map(|whole| half_of(&solver, whole)), [Some(4), None, Some(-5)]);
    assert_eq!(started.load(Ordering::Relaxed), 1);
}

#[test]
fn threads_share_a_pool() {
    let (solver, _) = pool();
    let threads = [2, 4, 6].map(|whole| {
        let solver = solver.clone();
        thread::spawn(move || half_of(&solver, whole))
    });
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [Some(1), Some(2), Some(3)]);
}

#[test]
fn a_slow_worker_is_killed_and_replaced() {
    let (solver, _) = pool();
    let verdict = hopeless(&solver.with_patience(Duration::ZERO));
    assert_eq!(verdict, Verdict::Unknown("the solver gave no answer in 0 s".into()));
    assert_eq!(half_of(&solver, 8), Some(4));
}

#[test]
fn cancelling_stops_a_running_problem() {
    let cancellation = Cancellation::default();
    let trigger = cancellation.clone();
    let solver = Solver::launching(move || {
        trigger.cancel();
        Ok(oclave("worker"))
    });
    let verdict = hopeless(&solver.cancelled_by(cancellation));
    assert_eq!(verdict, Verdict::Unknown("the search was cancelled".into()));
}

#[test]
fn a_lost_worker_gives_unknown() {
    let verdict = hopeless(&Solver::launching(|| Ok(oclave("no-such-command"))));
    let reason = "the solver's process ended, perhaps for want of memory";
    assert_eq!(verdict, Verdict::Unknown(reason.into()));
}

#[test]
fn a_worker_ends_with_its_parent_s_pipe() {
    let mut worker = oclave("worker").stdin(Stdio::piped()).spawn().unwrap();
    drop(worker.stdin.take());
    assert!(worker.wait().unwrap().success());
}
