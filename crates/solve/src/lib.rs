//! Symbolic semantics: OCL and graphs to Z3, in worker processes.
//!
//! A `Question` states goals with an `Encoder`, and `search` answers them with a `Solver`.

mod encode;
mod graph;
mod search;
mod solver;
mod term;

pub use encode::{Choice, Encoder, Run, State, Symbolic};
pub use graph::{Check, Layout, Moment, Runs, Station, Steps, script_of};
pub use search::{
    Bounds, Fact, Observation, Outcome, Posed, Question, Verdict, Witness, doubtful, easily_met,
    refute, search, witnesses,
};
pub use solver::{Cancellation, Solver, serve};
pub use term::{Sort, Term, Terms};
