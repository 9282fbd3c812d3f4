//! Imports the file that declares a missing class.

use std::path::Component;

use itertools::Itertools;
use oclave_model::ir::ClassId;
use oclave_model::{
    Db, Diagnostic, Missing, Sought, SourceFile, Symbol, TextSize, symbol_location,
};

use super::{Offer, Selected};
use crate::Change;
use crate::text::{line_below, lines_above};
use crate::trees::diagram_at;

pub(super) fn imports(selected: Selected<'_>, found: &Diagnostic, missing: &Missing) -> Vec<Offer> {
    let Selected { db, file, files, .. } = selected;
    if missing.sought != Sought::Class || file.has_extension(db, "suite") {
        return Vec::new();
    }
    let class = Symbol::Class(ClassId::named(&missing.name));
    let declares = |&&other: &&SourceFile| {
        other.text(db).contains(missing.name.as_str())
            && symbol_location(db, other, class).is_some_and(|place| place.file == other)
    };
    let offer = |&other: &SourceFile| {
        let (text, path) = (file.text(db), relative_path(db, file, other));
        let edit = match diagram_at(db, file, found.range.start()) {
            Some(diagram) => line_below(text, diagram.offset(db), &format!("'@import {path}")),
            None => lines_above(text, TextSize::new(0), &format!("import '{path}'")),
        };
        (format!("Import `{}` from {path}", missing.name), Change::of(file, [edit]))
    };
    files.iter().filter(declares).map(offer).collect()
}

/// How `from` names `to` in an import.
pub(crate) fn relative_path(db: &dyn Db, from: SourceFile, to: SourceFile) -> String {
    let folder = from.path(db).parent().into_iter().flat_map(|it| it.components()).collect_vec();
    let target = to.path(db).components();
    let shared = folder.iter().zip(target.clone()).take_while(|(own, other)| *own == other).count();
    let steps = folder[shared..].iter().map(|_| Component::ParentDir).chain(target.skip(shared));
    steps.map(|step| step.as_os_str().to_string_lossy()).join("/")
}
