//! Suites: tests as text that people read, edit and review.

mod reader;
mod scanner;
mod tree;

#[cfg(test)]
mod tests;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub, reason = "generated code")]
    grammar,
    "/suite.rs"
);

use std::borrow::Cow;

pub use reader::{parse_suite, split_suite};
pub use tree::{Clause, ClauseKind, Expectation, Given, Input, Step, Test};

use crate::ocl;

/// The text in double quotes, with backslash escapes.
pub fn quote_words(text: &str) -> String {
    ocl::text::quote_with('"', text)
}

/// The name as a suite must spell it: as it is, or `_'name'` if it is odd or a keyword of OCL or of suites.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    match scanner::keyword(name) {
        Some(_) => Cow::Owned(format!("_{}", ocl::quote_string(name))),
        None => ocl::quote_name(name),
    }
}

/// The name of a diagram or a state: as it is where that is safe, and otherwise in double quotes.
pub fn quote_title(title: &str) -> Cow<'_, str> {
    match quote_name(title) {
        Cow::Owned(_) => Cow::Owned(quote_words(title)),
        plain => plain,
    }
}
