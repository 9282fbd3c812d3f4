//! Criteria to obligations, and traces to obligations met.

mod causes;
mod chain;
mod classes;
mod criteria;
mod criterion;
mod judge;
mod measure;
mod obligation;
mod population;
mod refusal;
pub mod suite;
mod written;

pub use causes::{Causes, Gate, Graph, Input, causes};
pub use chain::{Chain, Chains, Progress};
pub use classes::element_ranges;
pub use criterion::{Criteria, Criterion};
pub use judge::Judge;
pub use measure::{Measured, measured, model_of, obligations};
pub use obligation::{Goal, Obligation, Status};
pub use population::{Breach, Population, Specimen, Way};
pub use written::written_properties;
