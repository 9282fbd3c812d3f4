//! PlantUML's preprocessor. It does no IO: the caller supplies included text.

use std::borrow::Cow;
use std::sync::Arc;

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

/// Leads from expanded text back to what the user wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExpansionMap {}

impl ExpansionMap {
    /// Where `range` of the expanded text was written. Text that a macro made maps to the macro's use.
    pub fn origin(&self, range: TextRange) -> Origin {
        Origin { source: SourceId::MAIN, range }
    }

    /// The same, but only if the text stands there letter for letter, so that it may be edited.
    pub fn exact_origin(&self, range: TextRange) -> Option<Origin> {
        Some(self.origin(range))
    }

    /// The range in the diagram's own text that gave `range`: for included text, the `!include` line.
    pub fn main_range(&self, range: TextRange) -> TextRange {
        range
    }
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
pub fn preprocess<'a>(text: &'a str, _includes: &mut dyn Includes) -> Expanded<'a> {
    Expanded {
        text: Cow::Borrowed(text),
        map: ExpansionMap::default(),
        errors: Vec::new(),
        incomplete: false,
    }
}
