//! Suites, graphs and reports as text.

pub mod code;
pub mod diagnostics;
pub mod object_diagram;
pub mod plan;
