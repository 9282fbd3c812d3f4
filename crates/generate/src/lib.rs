//! Obligations to few tests, and the search for design faults.

mod contracts;
mod counterexample;
mod explore;
mod faults;
mod find;
mod hunt;
mod inconsistent;
mod ledger;
mod life;
mod pack;
mod populate;
mod refuse;
mod report;
mod solve;
mod subject;
mod task;
mod words;

pub use contracts::Contracted;
pub use faults::Fault;
pub use find::{Found, find};
pub use inconsistent::{Inconsistency, inconsistencies};
pub use report::{Report, Standing, TestCase};
pub use subject::Subject;
pub use task::{Generated, Refusal, Selection, Task};
