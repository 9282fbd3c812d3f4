//! The files that includes and imports name.

use oclave_model::{Content, Db, SourceFile, TextRange, imports, locate_exactly};

use crate::text::{line_at, line_before, range_of};
use crate::trees::all_units;

pub struct Link {
    pub range: TextRange,
    pub target: SourceFile,
}

/// Only to files that the project can read.
pub fn links(db: &dyn Db, file: SourceFile) -> Vec<Link> {
    let text = file.text(db);
    let includes = text.match_indices("!include").filter_map(|(_, word)| {
        let start = range_of(text, word).start();
        let (_, argument) = text[line_at(text, start)].trim().split_once(char::is_whitespace)?;
        let path = argument.split('!').next()?.trim_matches([' ', '\t', '"']);
        let is_local = !path.is_empty() && !path.starts_with('<') && !path.contains("://");
        (is_local && line_before(text, start).trim().is_empty())
            .then(|| Link { range: range_of(text, path), target: file.neighbour(db, path) })
    });
    let imported = all_units(db, file).flat_map(|unit| {
        imports(db, unit).into_iter().filter_map(move |import| {
            let place = locate_exactly(db, unit, import.path.range).filter(|it| it.file == file)?;
            Some(Link { range: place.range, target: import.file })
        })
    });
    let mut links: Vec<_> = includes.chain(imported).collect();
    links.retain(|link| matches!(link.target.content(db), Content::Text(_)));
    links.sort_by_key(|link| link.range.start());
    links
}
