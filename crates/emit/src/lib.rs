//! Suites, graphs and reports as text.

pub mod diagnostics;
pub mod object_diagram;
