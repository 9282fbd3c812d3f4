//! Criteria to obligations, and traces to obligations met.

mod criteria;
mod criterion;
mod judge;
mod measure;
mod obligation;
pub mod suite;

pub use criterion::{Criteria, Criterion};
pub use judge::Judge;
pub use measure::{Measured, measured, model_of, obligations};
pub use obligation::{Goal, Obligation, Status};
