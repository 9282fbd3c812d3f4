//! The statements of one diagram.

pub(crate) mod lex;
pub(crate) mod lines;
pub(crate) mod read;
mod statement;
mod tree;

pub use tree::*;

/// Blocks nest at most this deep, so passes over a tree may recurse.
pub const MAX_NESTING: usize = 64;

/// Reads one preprocessed diagram, with or without its `@startuml` and `@enduml` lines.
pub fn parse(text: &str) -> Diagram {
    read::infer(text, None)
}
