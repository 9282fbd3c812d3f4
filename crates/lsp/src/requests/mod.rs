//! One file for each request, or for a few alike. A handler runs on the analysis thread and turns `ide`'s
//! answer into the protocol's types.

mod code_actions;
mod code_lenses;
mod completion;
mod formatting;
mod hover;
mod inlay_hints;
mod navigation;
mod outline;
mod rename;
mod semantic_tokens;

pub(crate) use code_actions::code_actions;
pub(crate) use code_lenses::code_lenses;
pub(crate) use completion::{completion, signature_help};
pub(crate) use formatting::formatting;
pub(crate) use hover::hover;
pub(crate) use inlay_hints::inlay_hints;
pub(crate) use navigation::{definition, highlights, links, references};
pub(crate) use outline::{document_symbols, folding_ranges, workspace_symbols};
pub(crate) use rename::{prepare_rename, rename};
pub(crate) use semantic_tokens::{all_tokens, legend, tokens_in_range};
