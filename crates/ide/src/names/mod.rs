//! What each name means, and where else it stands.

mod meaning;
mod navigation;
mod rename;
mod search;
mod unchanged;

pub(crate) use meaning::{Meaning, Mention, mention_at, mentions};
pub use navigation::{definition, highlights, references};
pub use rename::{prepare_rename, rename};
pub(crate) use search::{Extent, Found, identify, search};
