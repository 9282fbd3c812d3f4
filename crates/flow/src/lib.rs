//! Every behaviour as one Variable Assignment Graph.

mod actions;
mod activity;
mod builder;
mod contract;
mod control;
mod guards;
mod interaction;
mod lower;
mod machine;
mod outcome;
mod paths;
mod shape;
mod source;
mod spelling;
mod typing;
mod unclosed;
mod unroll;
mod vag;
mod words;

pub use contract::single_call;
pub use control::Control;
pub use guards::are_complementary;
pub use interaction::Handover;
pub use lower::{Lowered, graph_of, lowered};
pub use paths::{PATH_LIMIT, Path, Paths, paths};
pub use shape::{Arrow, Shape, Vertex};
pub use unroll::{PLACE_LIMIT, Target, Unrolled, Way, can_end, leading_to, unroll};
pub use vag::*;
pub use words::key_of;
