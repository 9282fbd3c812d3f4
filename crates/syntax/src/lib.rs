//! Text to trees: PlantUML, its preprocessor, OCL and suites.
//!
//! Parsing never fails: any text gives a tree and a list of errors.

mod blocks;
pub mod diagram;
mod error;
mod format;
mod lines;
pub mod markup;
pub mod ocl;
pub mod preprocess;
mod span;
pub mod suite;

pub use blocks::{Block, FileKind, blocks, file_directives};
pub use error::SyntaxError;
pub use format::format;
pub use lines::Lines;
pub use preprocess::preprocess;
pub use text_size::{TextRange, TextSize};

/// An identifier or other short text; cheap to clone.
pub type Name = smol_str::SmolStr;

#[cfg(test)]
mod tests;
