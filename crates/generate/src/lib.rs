//! Obligations to few tests, and the search for design faults.

mod find;
mod inconsistent;

pub use find::{Found, find};
pub use inconsistent::{Inconsistency, inconsistencies};
