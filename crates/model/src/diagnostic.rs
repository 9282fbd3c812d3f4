//! What oclave tells a user about a piece of text.

use std::sync::Arc;

use crate::{Missing, TextRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Hint,
}

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// The kind of a diagnostic, as users name it in `'@allow` and `oclave explain`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            /// Markdown: what it means, how to mend it, and an example that raises it.
            pub fn explanation(self) -> &'static str {
                match self { $(Code::$variant => include_str!(concat!("explanations/", $name, ".md")),)* }
            }

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }
        }
    };
}

codes! {
    Syntax = "syntax",
    UnknownName = "unknown-name",
    TypeMismatch = "type-mismatch",
    SequenceNumbering = "sequence-numbering",
    DataflowGap = "dataflow-gap",
    MissingLink = "missing-link",
    UnreachableState = "unreachable-state",
    ConstraintViolated = "constraint-violated",
    MissingFile = "missing-file",
    OutsideProject = "outside-project",
    UnknownDirective = "unknown-directive",
    UnclosedBlock = "unclosed-block",
    InheritanceCycle = "inheritance-cycle",
    DuplicateMember = "duplicate-member",
    SignatureMismatch = "signature-mismatch",
    IgnoredText = "ignored-text",
    LooseFrame = "loose-frame",
    StaleTest = "stale-test",
    MissingFlow = "missing-flow",
    OverlappingGuards = "overlapping-guards",
    DeadGuard = "dead-guard",
    DeadEnd = "dead-end",
    EndlessLoop = "endless-loop",
    PreconditionUnmet = "precondition-unmet",
    PostconditionUnmet = "postcondition-unmet",
    InvariantBroken = "invariant-broken",
    UnsatisfiableContract = "unsatisfiable-contract",
    InconsistentModel = "inconsistent-model",
    NotSubstitutable = "not-substitutable",
    Overflow = "overflow",
    UndefinedValue = "undefined-value",
}

impl Code {
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }
}

/// Ranges are relative to the text that was checked: one diagram, `.ocl` file or suite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub range: TextRange,
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
    /// For a name that means nothing.
    pub missing: Option<Arc<Missing>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: TextRange,
    pub text: String,
}

impl Diagnostic {
    pub fn new(
        severity: Severity,
        code: Code,
        range: TextRange,
        message: impl Into<String>,
    ) -> Self {
        let message = message.into();
        Self { code, severity, range, message, help: None, fixes: Vec::new(), missing: None }
    }

    pub fn error(code: Code, range: TextRange, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, range, message)
    }

    pub fn warning(code: Code, range: TextRange, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, range, message)
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn lacking(self, missing: Missing) -> Self {
        Self { missing: Some(Arc::new(missing)), ..self }
    }

    /// Whether it is about the editor's [`crate::PROBE`].
    pub fn is_probe(&self) -> bool {
        self.missing.as_ref().is_some_and(|missing| missing.name == crate::PROBE)
    }

    /// For a text that starts at `offset` in a larger one.
    pub fn moved_by(mut self, offset: crate::TextSize) -> Self {
        self.range += offset;
        self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).for_each(|edit| edit.range += offset);
        self
    }

    /// Adds a fix that replaces one range.
    pub fn with_fix(
        mut self,
        title: impl Into<String>,
        range: TextRange,
        text: impl Into<String>,
    ) -> Self {
        self.fixes
            .push(Fix { title: title.into(), edits: vec![Edit { range, text: text.into() }] });
        self
    }
}

impl From<&oclave_syntax::SyntaxError> for Diagnostic {
    fn from(error: &oclave_syntax::SyntaxError) -> Self {
        Self { help: error.help.clone(), ..Self::error(Code::Syntax, error.range, &error.message) }
    }
}
