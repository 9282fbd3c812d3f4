//! Sequence and communication diagrams.

use oclave_syntax::diagram::sequence::Sequence;
use oclave_syntax::diagram::structure::Structure;

use crate::Kind;
use crate::builder::Builder;
use crate::source::Source;

pub(crate) fn lower_sequence(source: Source<'_>, _: &Sequence) -> Builder {
    source.builder(Kind::Sequence)
}

pub(crate) fn lower_communication(source: Source<'_>, _: &Structure) -> Builder {
    source.builder(Kind::Communication)
}
