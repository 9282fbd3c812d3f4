//! Indentation and spacing.

use crate::FileKind;

/// Formats every diagram of a file that is fully understood, and leaves all else as it is.
pub fn format(text: &str, _kind: FileKind) -> String {
    text.to_owned()
}
