//! Definition, references and highlights.

use itertools::Itertools;
use oclave_model::{Db, Location, SourceFile, TextRange, TextSize, locate};

use super::{Extent, identify, mention_at, search};
use crate::links;

/// On an include or an import, the start of that file.
pub fn definition(db: &dyn Db, file: SourceFile, offset: TextSize) -> Option<Location> {
    match mention_at(db, file, offset) {
        Some((unit, mention, _)) => Some(identify(db, unit, &mention.meaning)?.declaration),
        None => links(db, file)
            .into_iter()
            .find(|link| link.range.contains_inclusive(offset))
            .map(|link| Location { file: link.target, range: TextRange::default() }),
    }
}

/// Each place in `files` that means the name at the cursor, and whether it declares it.
pub fn references(
    db: &dyn Db,
    files: &[SourceFile],
    (file, offset): (SourceFile, TextSize),
) -> Vec<(Location, bool)> {
    let start = mention_at(db, file, offset).and_then(|it| identify(db, it.0, &it.1.meaning));
    let found = start.into_iter().flat_map(|start| search(db, files, &start, Extent::Same));
    found
        .map(|it| (locate(db, it.unit, it.mention.range), it.mention.is_declaration))
        .unique_by(|(place, _)| *place)
        .collect()
}

/// The same within the file.
pub fn highlights(db: &dyn Db, file: SourceFile, offset: TextSize) -> Vec<(TextRange, bool)> {
    let all = references(db, &[file], (file, offset)).into_iter();
    all.filter(|(place, _)| place.file == file).map(|(place, it)| (place.range, it)).collect()
}
