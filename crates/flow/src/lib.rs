//! Every behaviour as one Variable Assignment Graph.

mod builder;
mod interaction;
mod lower;
mod source;
mod vag;
mod words;

pub use lower::{Lowered, graph_of, lowered};
pub use vag::*;
