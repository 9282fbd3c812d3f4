//! Every behaviour as one Variable Assignment Graph.

mod activity;
mod builder;
mod interaction;
mod lower;
mod machine;
mod source;
mod vag;
mod words;

pub use lower::{Lowered, graph_of, lowered};
pub use vag::*;
