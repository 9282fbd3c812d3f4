//! Every behaviour as one Variable Assignment Graph.

mod builder;
mod vag;
mod words;

pub use vag::*;
