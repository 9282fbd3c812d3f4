//! Runs a graph on a configuration.

mod calls;
mod failure;
mod machine;
mod residue;
mod script;
mod time;
mod trace;

pub use failure::{Cause, Failure};
pub use machine::{Machine, Observer, Stop};
pub use script::{Move, Operand, Player, Script};
pub use trace::{Note, Sent, Step, Trace};
