//! What every parser reports.

use crate::TextRange;

/// Text that a parser could not read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SyntaxError {
    pub range: TextRange,
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}
