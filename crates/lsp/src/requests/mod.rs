//! One file for each request. A handler runs on the analysis thread and turns `ide`'s answer into the
//! protocol's types.

mod code_actions;
mod code_lenses;
mod formatting;

pub(crate) use code_actions::code_actions;
pub(crate) use code_lenses::code_lenses;
pub(crate) use formatting::formatting;
