//! Reads lines into a tree, and works out which kind of diagram they are.

mod activity;
mod checks;
mod common;
mod fault;
mod nest;
mod note;
mod other_kinds;
mod reader;
mod sequence;
mod state;
mod structure;

use std::cmp::Reverse;

pub(crate) use reader::{Layout, Shape};

use super::{Body, Diagram};
use crate::Name;
use fault::Outcome;
use other_kinds::{declared_kind, is_timing};
use reader::Reader;

/// With this many errors in every language, the one that has read furthest wins.
const ENOUGH_ERRORS: usize = 25;

/// The languages that `@startuml` may hold, in the order in which PlantUML tries them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Language {
    Sequence,
    Class,
    LegacyActivity,
    /// Use case, component and deployment diagrams.
    Description,
    State,
    Activity,
}

impl Language {
    const ALL: [Language; 6] = [
        Language::Sequence,
        Language::Class,
        Language::LegacyActivity,
        Language::Description,
        Language::State,
        Language::Activity,
    ];

    fn noun(self) -> &'static str {
        match self {
            Language::Sequence => "a sequence diagram",
            Language::Class => "a class diagram",
            Language::LegacyActivity => "a legacy activity diagram",
            Language::Description => "a use case or component diagram",
            Language::State => "a state diagram",
            Language::Activity => "an activity diagram",
        }
    }

    fn builder<'a>(self) -> Box<dyn Builder<'a> + 'a> {
        match self {
            Language::Sequence => Box::new(sequence::SequenceBuilder::default()),
            Language::Class | Language::Description => {
                Box::new(structure::StructureBuilder::default())
            }
            Language::LegacyActivity => Box::new(activity::legacy::LegacyBuilder::default()),
            Language::State => Box::new(state::StateBuilder::default()),
            Language::Activity => Box::new(activity::ActivityBuilder::default()),
        }
    }
}

/// Builds the tree of one language.
trait Builder<'a> {
    /// Reads the statement that starts with `line`, taking any further lines from `reader`.
    fn statement(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a>;

    /// How many blocks are open.
    fn depth(&self) -> usize;

    /// Closes what is open. `None` if nothing was drawn.
    fn finish(&mut self, reader: &mut Reader<'a>) -> Option<Body>;
}

/// A reading of the text in one language, which pauses at each error.
struct Attempt<'a> {
    reader: Reader<'a>,
    builder: Box<dyn Builder<'a> + 'a>,
    /// Where the line with the latest error starts.
    paused_at: usize,
}

impl Attempt<'_> {
    /// Reads on to the next error. Says whether the end came first.
    fn advance(&mut self) -> bool {
        let errors = self.reader.error_count();
        while let Some(line) = self.reader.lines.next() {
            let depth = self.builder.depth();
            let outcome = common::statement(&mut self.reader, &mut *self.builder, line);
            self.reader.place(line, depth, self.builder.depth());
            if let Err(fault) = outcome {
                self.reader.report(line, fault);
            }
            if self.reader.error_count() > errors {
                self.paused_at = self.reader.range(line).start().into();
                return false;
            }
        }
        true
    }
}

/// PlantUML takes the first language that reads every line. This always advances the reading with
/// the fewest errors, and of those the one that got furthest. That gives the same answer, and the
/// likeliest one for a text with faults. The wrong languages seldom get past the first few lines.
pub(crate) fn infer(text: &str, layout: Option<&mut Vec<Layout>>) -> Diagram {
    let start = |language: Language| Attempt {
        reader: Reader::new(text, language, layout.is_some()),
        builder: language.builder(),
        paused_at: 0,
    };
    if let Some(kind) = declared_kind(text) {
        return other(text, kind);
    }
    let mut attempts = Vec::from(Language::ALL.map(start));
    let mut is_other_ruled_out = false;
    loop {
        let ((errors, _), best) = attempts
            .iter()
            .map(|it| (it.reader.error_count(), Reverse(it.paused_at)))
            .zip(0..)
            .min()
            .unwrap_or_default();
        if errors > 0 && !std::mem::replace(&mut is_other_ruled_out, true) && is_timing(text) {
            return other(text, "timing".into());
        }
        if errors >= ENOUGH_ERRORS && attempts.len() > 1 {
            attempts = Vec::from_iter(attempts.into_iter().rev().max_by_key(|it| it.paused_at));
        } else if attempts[best].advance() {
            let Attempt { mut reader, mut builder, .. } = attempts.remove(best);
            let body = builder.finish(&mut reader);
            // A sequence diagram needs a participant.
            if body.is_some() || reader.language != Language::Sequence || attempts.is_empty() {
                if let Some(layout) = layout {
                    *layout = reader.take_layout();
                }
                return reader.finish(body);
            }
        }
    }
}

/// A diagram that is left in peace. Only its comments and directives are read.
fn other(text: &str, kind: Name) -> Diagram {
    let mut reader = Reader::new(text, Language::Class, false);
    reader.lines.by_ref().for_each(drop);

    reader.finish(Some(Body::Other(kind)))
}
