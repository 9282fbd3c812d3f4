//! Suites, graphs and reports as text.

pub mod diagnostics;
