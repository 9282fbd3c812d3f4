//! PlantUML's preprocessor. It does no IO: the caller supplies included text.

mod builtins;
mod expression;
mod include;
mod machine;
mod map;
mod script;
mod substitute;
mod value;

use std::borrow::Cow;
use std::sync::Arc;

pub use map::ExpansionMap;
pub(crate) use script::is_directive;

use crate::span::{line_end, starts_line};
use crate::{SyntaxError, TextRange};

/// A text that the preprocessor reads. The caller numbers the included ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(pub u32);

impl SourceId {
    /// The text given to [`preprocess`]. No included file may have this number.
    pub const MAIN: SourceId = SourceId(u32::MAX);
}

/// Finds included files.
pub trait Includes {
    /// Resolves `path`, as written in the source `from`. One file always gets the same number.
    fn resolve(&mut self, from: SourceId, path: &str) -> Include;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Include {
    /// The whole text of the file.
    Text {
        source: SourceId,
        text: Arc<str>,
    },
    Missing,
    /// It lies outside the project, and is not read.
    Outside,
}

/// For text that stands alone: every include is left unread.
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn resolve(&mut self, _from: SourceId, _path: &str) -> Include {
        Include::Outside
    }
}

/// Where the user wrote something: a range in the diagram's text, or in a whole included file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub source: SourceId,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expanded<'a> {
    /// Borrowed when the diagram does not use the preprocessor. Comments are kept.
    pub text: Cow<'a, str>,
    pub map: ExpansionMap,
    /// With ranges in the diagram's own text; a fault in an included file is put on its `!include`.
    pub errors: Vec<SyntaxError>,
    /// The standard library, a URL or a refused or missing file was left unread, so errors from
    /// parsing `text` may be false and must not be shown.
    pub incomplete: bool,
}

/// Expands one diagram's text.
pub fn preprocess<'a>(text: &'a str, includes: &mut dyn Includes) -> Expanded<'a> {
    let is_use = |at: usize| match text.as_bytes()[at] {
        b'!' => starts_line(text, at) && is_directive(&text[at..line_end(text, at)]),
        _ => builtins::is_call(&text[at..]),
    };
    if memchr::memchr2_iter(b'!', b'%', text.as_bytes()).any(is_use) {
        return machine::expand(text, includes);
    }
    Expanded {
        text: Cow::Borrowed(text),
        map: ExpansionMap::default(),
        errors: Vec::new(),
        incomplete: false,
    }
}
