//! Tests and faults for a state machine, or for an activity that is the life of an object.
//!
//! Such a run starts from the default values and may be long, so states are explored concretely. The solver
//! supplies the data that guessing misses, and proves by induction what no run can do.

mod arguments;
mod claims;
mod faults;
mod frontier;
mod graph;
mod leap;
mod postman;
mod proof;
mod search;
mod space;
mod start;
mod step;
mod tour;

use indexmap::IndexSet;
use oclave_coverage::{Goal, Status};
use oclave_flow::Vag;
use oclave_model::ir::{Expr, Model};
use oclave_solve::Solver;

pub(crate) use self::faults::faults;
use self::search::{Purpose, Search};
use crate::subject::{Findings, Subject};

/// What holds of the object under test, which is variable 0, when its life begins.
pub(crate) fn start_conditions(model: &Model, vag: &Vag) -> Vec<Expr> {
    start::Start::new(model, vag).conditions
}

pub(crate) fn search(
    subject: &Subject,
    solver: &Solver,
    open: &[usize],
    is_rough: bool,
) -> Findings {
    // Criteria share goals, and each is looked for once.
    let mut goals = IndexSet::<&Goal, rustc_hash::FxBuildHasher>::default();
    let obligations = &subject.measured.obligations;
    let numbers: Vec<_> =
        open.iter().map(|&it| goals.insert_full(&obligations[it].goal).0).collect();
    let goals = Vec::from_iter(goals);
    let mut search = Search::new(subject, solver, &goals, Purpose::Tests { is_rough });
    search.run();

    let mut is_toured = vec![false; goals.len()];
    let graph = &search.space.graph;
    let tours = tour::tours(graph, goals.len());
    tours
        .iter()
        .flatten()
        .flat_map(|&arc| &graph.arcs[arc].met)
        .for_each(|&it| is_toured[it] = true);
    let mut scripts = Vec::new();
    for (goal, script) in std::mem::take(&mut search.paths) {
        is_toured[goal] = true;
        scripts.push(script);
    }
    scripts.extend(tours.iter().map(|tour| search.space.script(tour)));
    let status = |goal: usize| match search.space.is_met[goal] {
        true => {
            Status::Unknown("each run that was found to have it fails later in that step".into())
        }
        false => search.status(goal),
    };
    let unmet = open.iter().zip(numbers).filter(|(_, goal)| !is_toured[*goal]);
    Findings {
        scripts,
        unmet: unmet.map(|(&obligation, goal)| (obligation, status(goal))).collect(),
    }
}
