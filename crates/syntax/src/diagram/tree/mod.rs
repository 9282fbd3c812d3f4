//! The tree of one diagram. Ranges are relative to the text that was parsed.

pub mod activity;
pub mod sequence;
pub mod state;
pub mod structure;

use crate::{Name, SyntaxError, TextRange, TextSize};

/// A piece of the source: `text` is exactly what stands at `range`, markup and line breaks included.
/// The quotes or brackets around a name lie outside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text {
    pub text: Name,
    pub range: TextRange,
}

impl Text {
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    pub body: Body,
    pub title: Option<Text>,
    /// Every note, in source order. Nested trees refer to them by index.
    pub notes: Vec<Note>,
    /// What stands between each `/'` and its `'/`.
    pub comments: Vec<TextRange>,
    /// In source order.
    pub directives: Vec<Directive>,
    /// What PlantUML rejects, in source order.
    pub errors: Vec<SyntaxError>,
    /// Lines that no rule understood. Each also has an error, unless PlantUML might accept it.
    pub not_understood: Vec<TextRange>,
}

impl Diagram {
    pub fn kind(&self) -> Kind {
        match &self.body {
            Body::Class(_) => Kind::Class,
            Body::Sequence(_) => Kind::Sequence,
            Body::State(_) => Kind::State,
            Body::Activity(_) => Kind::Activity,
            Body::UseCase(_) => Kind::UseCase,
            Body::Other(name) => Kind::Other(name.clone()),
        }
    }

    /// The directives that stand just before the statement, member or note with this range.
    pub fn directives_before(&self, statement: TextRange) -> &[Directive] {
        let start =
            self.directives.partition_point(|directive| directive.target < statement.start());
        let rest = &self.directives[start..];
        &rest[..rest.partition_point(|directive| directive.target == statement.start())]
    }

    /// The directives with this word, wherever they stand.
    pub fn directives_named<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a Directive> {
        self.directives
            .iter()
            .filter(move |directive| directive.word.text.eq_ignore_ascii_case(word))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Also object and communication diagrams.
    Class,
    Sequence,
    State,
    Activity,
    UseCase,
    /// `component`, `timing`, `mindmap`, `empty` and so on.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Class(structure::Structure),
    Sequence(sequence::Sequence),
    State(state::StateMachine),
    Activity(activity::Activity),
    UseCase(structure::Structure),
    Other(Name),
}

/// A comment line of the form `'@word argument`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Directive {
    pub range: TextRange,
    /// Without the `'@`.
    pub word: Text,
    /// The rest of the line, trimmed; it may be empty.
    pub argument: Text,
    /// Where the next line that is neither blank nor a comment starts, after its indentation.
    pub target: TextSize,
}

/// An index into [`Diagram::notes`].
pub type NoteIndex = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// From `note` to the end of `end note`.
    pub range: TextRange,
    pub target: NoteTarget,
    /// The `N` of `note as N`. Links to it are among the relations or transitions.
    pub alias: Option<Text>,
    /// The raw text, comment lines included.
    pub body: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoteTarget {
    /// Attached to nothing, or only by links to its alias.
    Floating,
    /// The message, action or element just before it.
    Previous,
    /// `note left of A`, `note over A, B`.
    Elements(Vec<Text>),
    /// `note left of Owner::member`. The member may carry a parameter list.
    Member { owner: Text, member: Text },
    /// `note on link`, with the range of the relation or transition before it.
    Link(TextRange),
}
