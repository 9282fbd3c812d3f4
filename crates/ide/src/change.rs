//! Edits to several files, and trying them out.

use std::sync::Arc;

use itertools::Itertools;
use oclave_model::{Content, Database, Edit, Location, SourceFile};

/// The edits of each file are in order, and none overlaps another.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub files: Vec<(SourceFile, Vec<Edit>)>,
}

impl Change {
    pub(crate) fn of(file: SourceFile, edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut change = Self::default();
        edits.into_iter().for_each(|edit| change.add(file, edit));
        change
    }

    /// Text that several diagrams include is edited once.
    pub(crate) fn add(&mut self, file: SourceFile, edit: Edit) {
        let index = self.files.iter().position(|(own, _)| *own == file).unwrap_or_else(|| {
            self.files.push((file, Vec::new()));
            self.files.len() - 1
        });
        let edits = &mut self.files[index].1;
        let order = |edit: &Edit| (edit.range.start(), edit.range.end());
        if let Err(place) = edits.binary_search_by_key(&order(&edit), order) {
            edits.insert(place, edit);
        }
    }

    pub(crate) fn replace(&mut self, Location { file, range }: Location, text: impl Into<String>) {
        self.add(file, Edit { range, text: text.into() });
    }

    pub fn apply(&self, db: &mut Database) {
        for (file, edits) in &self.files {
            let (old, path) = (file.text(db), file.path(db).to_owned());
            let (mut new, mut copied) = (String::with_capacity(old.len()), 0);
            for edit in edits {
                new.extend([&old[copied..edit.range.start().into()], &edit.text]);
                copied = edit.range.end().into();
            }
            new += &old[copied..];
            db.set_text(&path, new);
        }
    }

    /// Looks at the project as it would be, and leaves it as it was. The files must exist.
    pub(crate) fn try_out<T>(&self, db: &mut Database, look: impl FnOnce(&Database) -> T) -> T {
        let text = |&(file, _): &(SourceFile, _)| match file.content(db) {
            Content::Text(text) => Some((file, text.clone())),
            _ => None,
        };
        let originals = self.files.iter().filter_map(text).collect_vec();
        let trial = Trial { db, originals };
        self.apply(trial.db);
        look(trial.db)
    }
}

/// Puts the texts back when it is dropped, after a panic too.
struct Trial<'a> {
    db: &'a mut Database,
    originals: Vec<(SourceFile, Arc<str>)>,
}

impl Drop for Trial<'_> {
    fn drop(&mut self) {
        for (file, text) in self.originals.drain(..) {
            let path = file.path(self.db).to_owned();
            self.db.set_text(&path, text);
        }
    }
}
