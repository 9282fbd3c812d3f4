//! What each text gives to the model, without positions, so that most edits stop here.

use oclave_syntax::diagram::structure::{EntityKind, Structure};
use oclave_syntax::diagram::{Body, Directive};

use crate::constraints::passages;
use crate::diagram::{blocks, file_kind};
use crate::directives::{Import, imports, is_known};
use crate::{Db, Diagram, SourceFile, Unit, parsed, units};

#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct FileOutline<'db> {
    /// The units that declare classes or hold OCL.
    pub(crate) schema_units: Vec<Unit<'db>>,
    pub(crate) object_diagrams: Vec<Diagram<'db>>,
    pub(crate) imports: Vec<SourceFile>,
    pub(crate) is_typed: bool,
}

#[salsa::tracked]
pub(crate) fn file_outline(db: &dyn Db, file: SourceFile) -> FileOutline<'_> {
    let mut outline = FileOutline {
        schema_units: Vec::new(),
        object_diagrams: Vec::new(),
        imports: files_of(imports(db, Unit::File(file))),
        is_typed: outer_directives(db, file).iter().any(is_known) || file_kind(db, file).is_none(),
    };
    for unit in units(db, file) {
        let Unit::Diagram(diagram) = unit else {
            outline.schema_units.push(unit);
            continue;
        };
        let own = diagram_outline(db, diagram);
        outline.schema_units.extend(own.adds_to_schema().then_some(unit));
        outline.object_diagrams.extend(own.is_configuration.then_some(diagram));
        outline.imports.extend(&own.imports);
        outline.is_typed |= own.is_typed;
    }
    outline
}

/// Whether the file has a directive, or a `context` or `inv` clause. In any other file, nothing that
/// PlantUML accepts is an error.
#[salsa::tracked(returns(copy))]
pub fn is_typed(db: &dyn Db, file: SourceFile) -> bool {
    file_outline(db, file).is_typed
}

/// The directives that stand outside every diagram, with ranges relative to the file.
#[salsa::tracked(returns(deref))]
pub(crate) fn outer_directives(db: &dyn Db, file: SourceFile) -> Vec<Directive> {
    let find = |kind| oclave_syntax::file_directives(file.text(db), kind, blocks(db, file));
    file_kind(db, file).map_or_else(Vec::new, find)
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DiagramOutline {
    pub(crate) has_classes: bool,
    pub(crate) is_configuration: bool,
    has_ocl: bool,
    is_typed: bool,
    imports: Vec<SourceFile>,
}

impl DiagramOutline {
    pub(crate) fn adds_to_schema(&self) -> bool {
        self.has_classes || self.has_ocl
    }
}

#[salsa::tracked]
pub(crate) fn diagram_outline<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> DiagramOutline {
    let tree = &parsed(db, diagram).tree;
    let has_context = tree.directives_named("context").next().is_some();
    let (has_classes, is_configuration) = match &tree.body {
        Body::Class(structure) => (
            declares_classes(structure) || !has_context && has_only_relations(structure),
            !has_context && has_objects(structure) && !has_numbered_messages(structure),
        ),
        _ => (false, false),
    };
    let passages = passages(db, diagram.into());
    DiagramOutline {
        has_classes,
        is_configuration,
        has_ocl: !passages.all.is_empty(),
        is_typed: passages.are_typed || tree.directives.iter().any(is_known),
        imports: files_of(imports(db, diagram.into())),
    }
}

fn files_of(imports: Vec<Import>) -> Vec<SourceFile> {
    imports.into_iter().map(|import| import.file).collect()
}

pub(crate) fn is_class(kind: EntityKind) -> bool {
    use EntityKind::{AbstractClass, Annotation, Class, Enum, Interface};
    matches!(kind, Class | AbstractClass | Interface | Enum | Annotation)
}

fn declares_classes(structure: &Structure) -> bool {
    structure.entities.iter().any(|entity| is_class(entity.kind))
}

fn has_only_relations(structure: &Structure) -> bool {
    structure.entities.iter().all(|entity| entity.kind == EntityKind::Addition)
}

pub(crate) fn has_objects(structure: &Structure) -> bool {
    structure.entities.iter().any(|entity| entity.kind == EntityKind::Object)
}

/// Whether a link carries a message such as `1: open()` or `3a/4.1 [ready]: send()`, which makes an
/// object diagram a communication diagram.
pub fn has_numbered_messages(structure: &Structure) -> bool {
    let labels = structure.relations.iter().filter_map(|relation| relation.label.as_ref());
    labels.flat_map(|label| label.text.split("\\n")).any(starts_with_number)
}

fn starts_with_number(message: &str) -> bool {
    let message = message.trim_start();
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '/' | ',');
    let (number, rest) = message.split_at(message.find(|c| !is_part(c)).unwrap_or(message.len()));
    let rest = rest.trim_start();
    let digits = number.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(number);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && !number.contains("..")
        && (rest.starts_with([':', '[', '*']) && rest.len() > 1 || rest.contains('('))
}
