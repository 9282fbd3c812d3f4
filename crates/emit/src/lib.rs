//! Suites, graphs and reports as text.

pub mod code;
pub mod diagnostics;
pub mod drawing;
mod json;
pub mod object_diagram;
pub mod plan;
mod seal;

pub use json::json;
