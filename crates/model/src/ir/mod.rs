//! The typed model. It holds no positions, so an edit that only moves text leaves it equal.

mod class;
mod contract;
mod expression;
mod ids;
mod model;
mod print;
mod snapshot;
mod types;

pub use class::*;
pub use contract::*;
pub use expression::*;
pub use ids::*;
pub use model::*;
pub use print::real_text;
pub use snapshot::*;
pub use types::*;
