//! OCL, and the labels of behaviour diagrams, which are made of it.
//!
//! Every entry point takes a text and the offset of that text in its file; ranges in the result are the file's. No tree
//! is higher than [`NESTING_LIMIT`], so passes over one may recurse.

mod build;
mod document;
mod label;
pub(crate) mod lexer;
mod note;
pub(crate) mod parser;
mod prefix;
pub(crate) mod text;
mod tree;
mod type_name;

#[cfg(test)]
mod tests;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub, reason = "generated code")]
    grammar,
    "/ocl.rs"
);

pub use document::{
    Clause, ClauseKind, Context, Definition, Document, Header, Import, Subject, parse_document,
};
pub use label::{
    Action, ActionKind, Condition, Guard, GuardKind, LoopHeader, Message, Transition, Trigger,
    TriggerKind, milliseconds_in, parse_actions, parse_guard, parse_loop_header, parse_message,
    parse_transition, parse_trigger,
};
pub use note::{note_start, parse_note};
pub use parser::{Parsed, parse_expression, parse_type};
pub use prefix::{Number, NumberPart, Prefix, split_prefix};
pub use text::{quote_name, quote_string};
pub use tree::{
    BinaryOperator, Binding, Call, CollectionItem, Declaration, Expression, ExpressionKind,
    Feature, Identifier, Iteration, Literal, Path, Source, UnaryOperator,
};
pub use type_name::{CollectionKind, TypeName, TypeNameKind};

/// The greatest height of an expression or a type. Each operator of a chain counts as a level.
pub const NESTING_LIMIT: u16 = 200;
