//! Text to trees: PlantUML, its preprocessor, OCL and suites.
//!
//! Parsing never fails: any text gives a tree and a list of errors.

mod error;

pub use error::SyntaxError;
pub use text_size::{TextRange, TextSize};

/// An identifier or other short text; cheap to clone.
pub type Name = smol_str::SmolStr;
