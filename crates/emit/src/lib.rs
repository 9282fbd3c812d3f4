//! Suites, graphs and reports as text.
