//! The diagrams of a file, and their trees.

use std::borrow::Cow;
use std::sync::Arc;

use oclave_syntax::preprocess::{ExpansionMap, Include, Includes, SourceId};
use oclave_syntax::{FileKind, SyntaxError, diagram as tree};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Content, Db, Name, SourceFile, TextSize};

/// One `@startuml` … `@enduml` block. It keeps its identity for as long as it keeps its name.
#[salsa::tracked(debug)]
pub struct Diagram<'db> {
    #[returns(copy)]
    pub file: SourceFile,
    /// Unique in its file.
    pub name: Name,
    /// As written, from `@startuml` on.
    #[tracked]
    pub source: Arc<str>,
    /// Where it starts in the file. Whoever reads this re-runs on every edit above it.
    #[tracked]
    #[returns(copy)]
    pub offset: TextSize,
    #[tracked]
    #[returns(copy)]
    pub is_unclosed: bool,
}

/// A text that is checked as a whole. The ranges that checking gives are relative to it: to a
/// diagram's expanded text, or to the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::Supertype, salsa::SalsaValue)]
pub enum Unit<'db> {
    Diagram(Diagram<'db>),
    /// An `.ocl` file, or anything else whose ranges are relative to its file.
    File(SourceFile),
}

impl<'db> From<Diagram<'db>> for Unit<'db> {
    fn from(diagram: Diagram<'db>) -> Self {
        Unit::Diagram(diagram)
    }
}

impl<'db> Unit<'db> {
    pub fn file(self, db: &'db dyn Db) -> SourceFile {
        match self {
            Unit::Diagram(diagram) => diagram.file(db),
            Unit::File(file) => file,
        }
    }

    pub fn text(self, db: &'db dyn Db) -> &'db str {
        match self {
            Unit::Diagram(diagram) => &parsed(db, diagram).text,
            Unit::File(file) => file.text(db),
        }
    }
}

/// The file's diagrams, or the file itself if it is an `.ocl` file.
pub fn units(db: &dyn Db, file: SourceFile) -> impl Iterator<Item = Unit<'_>> {
    let own = file.has_extension(db, "ocl").then_some(Unit::File(file));
    diagrams(db, file).iter().copied().map(Unit::Diagram).chain(own)
}

/// `None` for `.ocl` and `.suite` files. A file with an unknown extension is read as PlantUML.
pub fn file_kind(db: &dyn Db, file: SourceFile) -> Option<FileKind> {
    if file.has_extension(db, "ocl") || file.has_extension(db, "suite") {
        return None;
    }
    let extension = file.path(db).extension().and_then(|extension| extension.to_str());
    Some(extension.and_then(FileKind::from_extension).unwrap_or(FileKind::PlantUml))
}

#[salsa::tracked(returns(deref))]
pub(crate) fn blocks(db: &dyn Db, file: SourceFile) -> Vec<oclave_syntax::Block> {
    file_kind(db, file).map_or_else(Vec::new, |kind| oclave_syntax::blocks(file.text(db), kind))
}

/// In source order. An unnamed diagram takes the file's stem, and a repeated name gets `_2`, `_3` and so on.
#[salsa::tracked(returns(deref))]
pub fn diagrams(db: &dyn Db, file: SourceFile) -> Vec<Diagram<'_>> {
    let (text, blocks) = (file.text(db), blocks(db, file));
    let stem = Name::new(file.path(db).file_stem().unwrap_or_default().to_string_lossy());
    let written: FxHashSet<&Name> =
        blocks.iter().filter_map(|block| Some(&block.name.as_ref()?.text)).collect();
    let mut counts = FxHashMap::<&Name, u32>::default();
    let mut unique = |base| loop {
        let count = counts.entry(base).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 {
            break Name::clone(base);
        }
        let name = Name::new(format!("{base}_{count}"));
        if name != stem && !written.contains(&name) {
            break name;
        }
    };
    let mut diagrams = Vec::with_capacity(blocks.len());
    for block in blocks {
        let name = unique(block.name.as_ref().map_or(&stem, |name| &name.text));
        let source = text[block.range].into();
        diagrams.push(Diagram::new(db, file, name, source, block.range.start(), block.unclosed));
    }
    diagrams
}

pub struct Parsed {
    /// After the preprocessor. The tree's ranges are relative to it.
    pub text: Arc<str>,
    pub tree: tree::Diagram,
    /// An include was left unread, so errors and unknown names in the tree may be false.
    pub is_incomplete: bool,
    pub(crate) map: ExpansionMap,
    /// With ranges in the diagram's source.
    pub(crate) preprocessor_errors: Vec<SyntaxError>,
    /// By `SourceId`, with the path as it was written.
    pub(crate) included: Vec<(SourceFile, Name)>,
}

// Nearly every edit moves a range, so comparing trees would only cost time.
#[salsa::tracked(no_eq)]
pub fn parsed<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Parsed {
    let source = diagram.source(db);
    let mut includes = ProjectIncludes { db, main: diagram.file(db), included: Vec::new() };
    let expanded = oclave_syntax::preprocess(source, &mut includes);
    let text = match expanded.text {
        Cow::Borrowed(text) if text.len() == source.len() => source.clone(),
        text => text.into(),
    };
    Parsed {
        tree: tree::parse(&text),
        text,
        is_incomplete: expanded.incomplete,
        map: expanded.map,
        preprocessor_errors: expanded.errors,
        included: includes.included,
    }
}

struct ProjectIncludes<'db> {
    db: &'db dyn Db,
    main: SourceFile,
    included: Vec<(SourceFile, Name)>,
}

impl Includes for ProjectIncludes<'_> {
    fn resolve(&mut self, from: SourceId, path: &str) -> Include {
        let from = self.included.get(from.0 as usize).map_or(self.main, |(file, _)| *file);
        let file = from.neighbour(self.db, path);
        let index = self.included.iter().position(|(seen, _)| *seen == file).unwrap_or_else(|| {
            self.included.push((file, path.into()));
            self.included.len() - 1
        });
        match file.content(self.db) {
            Content::Text(text) => {
                Include::Text { source: SourceId(index as u32), text: text.clone() }
            }
            Content::Missing => Include::Missing,
            Content::Unreadable(_) | Content::Outside => Include::Outside,
        }
    }
}
