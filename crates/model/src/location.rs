//! From ranges in checked text to ranges in files. All of it reads a diagram's offset, so call it when
//! publishing a result and not in a query about one diagram.

use oclave_syntax::preprocess::Origin;

use crate::{Db, Diagram, SourceFile, TextRange, Unit, parsed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: SourceFile,
    pub range: TextRange,
}

/// Where the user wrote `range`, perhaps in an included file. Text that a macro made maps to its use.
pub fn locate<'db>(db: &'db dyn Db, unit: impl Into<Unit<'db>>, range: TextRange) -> Location {
    match unit.into() {
        Unit::Diagram(diagram) => location_of(db, diagram, parsed(db, diagram).map.origin(range)),
        Unit::File(file) => Location { file, range },
    }
}

/// The same, but only if the text stands there letter for letter, so that it may be edited.
pub fn locate_exactly<'db>(
    db: &'db dyn Db,
    unit: impl Into<Unit<'db>>,
    range: TextRange,
) -> Option<Location> {
    match unit.into() {
        Unit::Diagram(diagram) => {
            Some(location_of(db, diagram, parsed(db, diagram).map.exact_origin(range)?))
        }
        Unit::File(file) => Some(Location { file, range }),
    }
}

/// The range in the unit's own file: for included text, the `!include` line.
pub fn file_range<'db>(db: &'db dyn Db, unit: impl Into<Unit<'db>>, range: TextRange) -> TextRange {
    match unit.into() {
        Unit::Diagram(diagram) => parsed(db, diagram).map.main_range(range) + diagram.offset(db),
        Unit::File(_) => range,
    }
}

fn location_of<'db>(db: &'db dyn Db, diagram: Diagram<'db>, origin: Origin) -> Location {
    match parsed(db, diagram).included.get(origin.source.0 as usize) {
        Some(&(file, _)) => Location { file, range: origin.range },
        None => Location { file: diagram.file(db), range: origin.range + diagram.offset(db) },
    }
}

/// The file that holds `range`. It does not read the diagram's offset.
pub(crate) fn written_in<'db>(db: &'db dyn Db, unit: Unit<'db>, range: TextRange) -> SourceFile {
    let Unit::Diagram(diagram) = unit else { return unit.file(db) };
    let parsed = parsed(db, diagram);
    let included = parsed.included.get(parsed.map.origin(range).source.0 as usize);
    included.map_or_else(|| diagram.file(db), |(file, _)| *file)
}
