//! Object diagrams as configurations.

mod builder;
mod links;

use std::borrow::Cow;
use std::sync::Arc;

use oclave_syntax::diagram::structure::{Entity, EntityKind, Member, MemberKind, Structure};
use oclave_syntax::diagram::{Body, Text};
use oclave_syntax::markup::plain;
use rustc_hash::FxHashMap;

pub use self::builder::SnapshotBuilder;
use crate::ir::Snapshot;
use crate::names::slice_of;
use crate::outline::{diagram_outline, file_outline};
use crate::{
    Code, Db, Diagnostic, Diagram, Name, Severity, Sink, SourceFile, TextRange, is_typed, parsed,
    scope,
};

/// Ranges are relative to the diagram's text.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ObjectDiagram {
    pub name: Name,
    pub snapshot: Arc<Snapshot>,
    /// The name of each object, where it is declared.
    pub ranges: Vec<TextRange>,
    /// Part of the diagram is missing from the snapshot, so validating it would mislead.
    pub has_errors: bool,
    pub(crate) sink: Sink,
}

/// The file's own object diagrams.
pub fn snapshots(db: &dyn Db, file: SourceFile) -> Vec<(Diagram<'_>, &ObjectDiagram)> {
    let diagrams = file_outline(db, file).object_diagrams.iter();
    diagrams.filter_map(|&diagram| Some((diagram, object_diagram(db, diagram)?))).collect()
}

/// `None` unless it is an object diagram in which some object states its class. In a file that is not
/// typed, one that does not fit the classes is only a picture.
#[salsa::tracked(returns(as_ref))]
pub fn object_diagram<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Option<ObjectDiagram> {
    if !diagram_outline(db, diagram).is_configuration {
        return None;
    }
    let (file, tree) = (diagram.file(db), &parsed(db, diagram).tree);
    let Body::Class(structure) = &tree.body else { return None };
    let objects = || structure.entities.iter().filter(|entity| entity.kind == EntityKind::Object);
    if objects().all(|object| heading(object).1.is_none()) {
        return None;
    }
    let classes = scope(db, file);
    let mut reader = Reader {
        builder: SnapshotBuilder::new(&classes),
        sink: Sink::default(),
        names: FxHashMap::default(),
    };
    reader
        .names
        .extend(tree.notes.iter().filter_map(|note| Some((note.alias.as_ref()?.as_str(), None))));
    reader.read(structure);
    let Reader { builder, sink, .. } = reader;
    let has_errors = sink.diagnostics.iter().any(|found| found.severity == Severity::Error);
    let (snapshot, ranges) = builder.finish();
    (!has_errors || is_typed(db, file)).then(|| ObjectDiagram {
        name: diagram.name(db).clone(),
        snapshot: Arc::new(snapshot),
        ranges,
        has_errors: has_errors || !tree.errors.is_empty(),
        sink,
    })
}

struct Reader<'a> {
    builder: SnapshotBuilder<'a>,
    sink: Sink,
    /// What lines call each object. `None` for anything else, and for an object with a reported fault.
    names: FxHashMap<&'a str, Option<u32>>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, structure: &'a Structure) {
        self.names.reserve(structure.entities.len());
        for entity in structure.entities.iter().filter(|it| it.kind != EntityKind::Addition) {
            if !self.names.contains_key(entity.name.as_str()) {
                let object = (entity.kind == EntityKind::Object).then(|| self.declare(entity));
                self.names.insert(&entity.name.text, object.flatten());
            }
        }
        for package in &structure.packages {
            self.names.entry(&package.name.text).or_insert(None);
        }
        for entity in structure.entities.iter().filter(|entity| !entity.members.is_empty()) {
            let object = match entity.kind {
                EntityKind::Addition => self.object(&entity.name),
                _ => self.names[entity.name.as_str()],
            };
            if let Some(object) = object {
                self.builder.reserve_values(object, entity.members.len());
                entity.members.iter().for_each(|member| self.read_slot(object, member));
            }
        }
        self.read_links(structure);
    }

    fn declare(&mut self, entity: &Entity) -> Option<u32> {
        let (name, Some(class)) = heading(entity) else {
            let name = &entity.name;
            let found = Diagnostic::error(
                Code::UnknownName,
                name.range,
                format!("`{}` has no class", name.text),
            );
            self.sink.report(
                found.with_help(format!("Write `object \"{0} : Class\" as {0}`.", name.text)),
            );
            return None;
        };
        let object = self.builder.add_object(&name, &class, &mut self.sink)?;
        if name.text == entity.name.text && name.range != entity.name.range {
            self.sink.refer(entity.name.range, self.builder.symbol(object));
        }
        Some(object)
    }

    /// The object that a line or an addition names.
    fn object(&mut self, name: &Text) -> Option<u32> {
        let Some(&object) = self.names.get(name.as_str()) else {
            if self.builder.classes().class_named(&name.text).is_none() {
                let found = Diagnostic::error(
                    Code::UnknownName,
                    name.range,
                    format!("there is no object `{}`", name.text),
                );
                self.sink.report(
                    found.with_help(format!(
                        "Declare it: `object \"{0} : Class\" as {0}`.",
                        name.text
                    )),
                );
            }
            return None;
        };
        if self.builder.instance(object?).name == name.text {
            self.sink.refer(name.range, self.builder.symbol(object?));
        }
        object
    }

    fn read_slot(&mut self, object: u32, member: &Member) {
        // `age : 3` is common too.
        match member.default.as_ref().or(member.type_text.as_ref()) {
            Some(value) if member.kind == MemberKind::Attribute => {
                self.builder.set_text(object, &member.name, value, &mut self.sink);
            }
            _ => {
                let found = Diagnostic::warning(
                    Code::IgnoredText,
                    member.range,
                    "this line gives no value",
                );
                self.sink.report(found.with_help("Write `attribute = value`."));
            }
        }
    }
}

/// The name and class in `name : Class`. An object that is drawn without a name goes by its alias.
fn heading(entity: &Entity) -> (Text, Option<Text>) {
    let drawn = entity.display.as_ref().unwrap_or(&entity.name);
    let has_markup = drawn.text.contains(['<', '*', '/', '\\', '"']) || drawn.text.contains("__");
    let text =
        if has_markup { Cow::Owned(plain(&drawn.text)) } else { Cow::Borrowed(drawn.as_str()) };
    let Some((name, class)) = text.split_once(':') else { return (entity.name.clone(), None) };
    let (name, class) = (name.trim(), class.trim());
    let written = |part: &str, start: Option<usize>| match start {
        Some(start) => slice_of(drawn, &drawn.text[start..start + part.len()]),
        None => Text { text: part.into(), range: drawn.range },
    };
    let name =
        if name.is_empty() { entity.name.clone() } else { written(name, drawn.text.find(name)) };
    (name, Some(written(class, drawn.text.rfind(class))))
}
