//! The kind of each name, for colouring.

use oclave_model::{Db, SourceFile, Symbol, TextRange, Unit, locate_exactly};

use crate::Kind;
use crate::names::{Meaning, mentions};
use crate::trees::{all_units, extent};

/// Those that touch `wanted`, in order. None overlaps another or spans lines.
pub fn tokens(db: &dyn Db, file: SourceFile, wanted: TextRange) -> Vec<(TextRange, Kind)> {
    let is_wanted = |range: TextRange| range.intersect(wanted).is_some();
    let mut tokens = Vec::new();
    for unit in all_units(db, file) {
        if matches!(unit, Unit::Diagram(diagram) if !is_wanted(extent(db, diagram))) {
            continue;
        }
        tokens.extend(mentions(db, unit).all.iter().filter_map(|mention| {
            let place = locate_exactly(db, unit, mention.range)?;
            (place.file == file && is_wanted(place.range))
                .then(|| (place.range, kind(&mention.meaning)))
        }));
    }
    let text = file.text(db);
    tokens.retain(|&(range, _)| !range.is_empty() && !text[range].contains(['\n', '\r']));
    tokens.sort_by_key(|(range, _)| range.start());
    tokens.dedup_by(|later, earlier| later.0.start() < earlier.0.end());
    tokens
}

fn kind(meaning: &Meaning) -> Kind {
    match meaning {
        Meaning::Symbol(Symbol::Class(_)) => Kind::Class,
        Meaning::Symbol(Symbol::Property(_)) => Kind::Property,
        Meaning::Symbol(Symbol::Operation(_)) => Kind::Operation,
        Meaning::Symbol(Symbol::Parameter(..)) => Kind::Parameter,
        Meaning::Symbol(Symbol::EnumLiteral(..)) => Kind::Literal,
        Meaning::Symbol(Symbol::Local(_)) => Kind::Variable,
        Meaning::State { .. } => Kind::State,
        Meaning::Diagram(_) => Kind::Diagram,
    }
}
