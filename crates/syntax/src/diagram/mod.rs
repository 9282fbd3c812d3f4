//! The statements of one diagram.

mod tree;

pub use tree::*;

/// Blocks nest at most this deep, so passes over a tree may recurse.
pub const MAX_NESTING: usize = 64;

/// Reads one preprocessed diagram, with or without its `@startuml` and `@enduml` lines.
pub fn parse(_text: &str) -> Diagram {
    Diagram {
        body: Body::Other("unread".into()),
        title: None,
        notes: Vec::new(),
        comments: Vec::new(),
        directives: Vec::new(),
        errors: Vec::new(),
        not_understood: Vec::new(),
    }
}
