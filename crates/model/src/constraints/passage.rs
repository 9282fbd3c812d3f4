//! Finds the OCL in notes, comments and `.ocl` files.

use oclave_syntax::diagram::structure::{Entity, EntityKind, Structure};
use oclave_syntax::diagram::{self as tree, Body, Note, NoteTarget, Text};
use oclave_syntax::ocl::{self, Document, note_start};
use rustc_hash::FxHashMap;

use crate::names::range_of;
use crate::{Db, Name, TextSize, Unit, parsed};

/// A long text is cut about once in this many contexts. Fewer would make an edit re-check more, and more
/// would leave more memos to validate.
const CONTEXTS_PER_PASSAGE: u64 = 8;

/// In bytes.
const LONGEST_UNCUT: usize = 1024;

/// A run of OCL. Its text is its identity, so it keeps its memos when it moves.
#[salsa::tracked(debug)]
pub(crate) struct Passage<'db> {
    #[returns(deref)]
    pub(crate) text: Box<str>,
    #[returns(copy)]
    is_note: bool,
}

/// With ranges relative to the passage.
#[salsa::tracked(no_eq)]
pub(crate) fn document<'db>(db: &'db dyn Db, passage: Passage<'db>) -> ocl::Parsed<Document> {
    let (text, base) = (passage.text(db), TextSize::new(0));
    let note = passage.is_note(db).then(|| ocl::parse_note(text, base));
    note.flatten().unwrap_or_else(|| ocl::parse_document(text, base))
}

#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Occurrence<'db> {
    pub(crate) passage: Passage<'db>,
    pub(crate) offset: TextSize,
    pub(crate) attachment: Attachment,
    /// The `package` that is open where it starts.
    pub(crate) package: Option<Name>,
}

/// What a note is drawn on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Attachment {
    Nothing,
    Class { name: Name, package: Option<usize>, member: Option<Box<Text>> },
    UseCase(Name),
}

#[derive(Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Passages<'db> {
    pub(crate) all: Vec<Occurrence<'db>>,
    /// One has a `context` with a clause, or an `inv`.
    pub(crate) are_typed: bool,
}

#[salsa::tracked]
pub(crate) fn passages<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Passages<'db> {
    let mut finder = Finder { db, whole: unit.text(db), is_note: true, found: Passages::default() };
    let diagram = match unit {
        Unit::Diagram(diagram) => &parsed(db, diagram).tree,
        Unit::File(file) => {
            finder.is_note = false;
            if file.has_extension(db, "ocl") {
                finder.cut(finder.whole, Attachment::Nothing);
            }
            return finder.found;
        }
    };
    let mut drawing = None;
    for note in &diagram.notes {
        let body = &finder.whole[note.body];
        if let Some(start) = note_start(body) {
            let attachment = drawing.get_or_insert_with(|| Drawing::of(diagram)).attachment(note);
            finder.add(&body[start..], attachment);
        }
    }
    for &comment in &diagram.comments {
        finder.add(&finder.whole[comment], Attachment::Nothing);
    }
    finder.found.all.sort_by_key(|occurrence| occurrence.offset);
    finder.found
}

struct Finder<'db> {
    db: &'db dyn Db,
    whole: &'db str,
    is_note: bool,
    found: Passages<'db>,
}

impl<'db> Finder<'db> {
    /// Clauses that have no class to belong to are prose.
    fn add(&mut self, text: &'db str, attachment: Attachment) {
        let is_on_class = matches!(attachment, Attachment::Class { .. });
        let first_context = || {
            let lines = text.split(['\n', '\r']).flat_map(|line| line.split("\\n"));
            lines.into_iter().find(|line| is_context(line)).map(|line| range_of(text, line).start())
        };
        let text = match is_on_class {
            true => text,
            false => match first_context() {
                Some(start) => &text[start.into()..],
                None => return,
            },
        };
        self.found.are_typed = self.found.are_typed
            || has_clause(text, &["inv"])
            || first_context().is_some()
                && has_clause(
                    text,
                    &["pre", "post", "body", "def", "derive", "init", "partition", "modifies"],
                );
        self.cut(text, attachment);
    }

    /// Where it cuts depends on the text just before, so an edit moves no distant cut.
    fn cut(&mut self, text: &'db str, attachment: Attachment) {
        let (mut start, mut section, mut package) = (0, 0, None);
        let contexts = (text.len() > LONGEST_UNCUT).then(|| context_lines(text));
        for (offset, open_package) in contexts.into_iter().flatten() {
            let hash = xxhash_rust::xxh3::xxh3_64(&text.as_bytes()[section..offset]);
            if hash.is_multiple_of(CONTEXTS_PER_PASSAGE) && offset > 0 {
                self.push(&text[start..offset], &attachment, package);
                (start, package) = (offset, open_package);
            }
            section = offset;
        }
        self.push(&text[start..], &attachment, package);
    }

    fn push(&mut self, text: &'db str, attachment: &Attachment, package: Option<&str>) {
        self.found.all.push(Occurrence {
            passage: Passage::new(self.db, text.into(), self.is_note),
            offset: range_of(self.whole, text).start(),
            attachment: attachment.clone(),
            package: package.map(Name::new),
        });
    }
}

/// The offset of each line that starts a context, with the package that is open there.
fn context_lines(text: &str) -> impl Iterator<Item = (usize, Option<&str>)> {
    let may_have_comment = text.contains("/*");
    let (mut package, mut is_in_comment, mut next) = (None, false, 0);
    memchr::memchr_iter(b'\n', text.as_bytes()).filter_map(move |end| {
        let offset = std::mem::replace(&mut next, end + 1);
        let line = text[offset..end].trim_ascii_start();
        let was_in_comment = is_in_comment;
        if may_have_comment && (line.contains("/*") || line.contains("*/")) {
            is_in_comment = line.rfind("/*") > line.rfind("*/");
        }
        if was_in_comment {
            return None;
        }
        if let Some(rest) = line.strip_prefix("package ") {
            package = rest.split_whitespace().next();
        } else if line.starts_with("endpackage") {
            package = None;
        }
        (line.starts_with("context") && note_start(line).is_some()).then_some((offset, package))
    })
}

fn is_context(line: &str) -> bool {
    let word = line.find("context").map(|start| &line[..start]);
    // Only markup may stand before the keyword.
    word.is_some_and(|before| {
        before.split(|c: char| !c.is_alphanumeric()).all(|word| word.len() < 2)
    }) && note_start(line) == Some(0)
}

/// Whether one of these keywords starts a clause anywhere in the text.
fn has_clause(text: &str, keywords: &[&str]) -> bool {
    let mut words = text
        .split(|c: char| !c.is_alphanumeric())
        .map(|word| word.strip_prefix('n').unwrap_or(word));
    words.any(|word| {
        let line =
            || text[range_of(text, word).start().into()..].lines().next().unwrap_or_default();
        keywords.contains(&word) && note_start(line()) == Some(0)
    })
}

/// What a diagram's notes can be attached to.
#[derive(Default)]
struct Drawing<'a> {
    structure: Option<&'a Structure>,
    is_use_case_diagram: bool,
    /// The entities that are not classes.
    others: FxHashMap<&'a str, &'a Entity>,
    /// For each named note, the one element that it is linked to.
    links: FxHashMap<&'a str, Option<&'a tree::structure::End>>,
}

impl<'a> Drawing<'a> {
    fn of(diagram: &'a tree::Diagram) -> Self {
        let (Body::Class(structure) | Body::UseCase(structure)) = &diagram.body else {
            return Self::default();
        };
        let is_other = |kind| !crate::outline::is_class(kind) && kind != EntityKind::Addition;
        let others = structure.entities.iter().filter(|entity| is_other(entity.kind));
        let aliases = diagram.notes.iter().filter_map(|note| note.alias.as_ref());
        let mut ends: FxHashMap<&str, Vec<_>> =
            aliases.map(|it| (it.as_str(), Vec::new())).collect();
        for relation in structure.relations.iter().filter(|_| !diagram.notes.is_empty()) {
            for (own, other) in
                [(&relation.left, &relation.right), (&relation.right, &relation.left)]
            {
                ends.get_mut(own.name.as_str()).into_iter().for_each(|ends| ends.push(other));
            }
        }
        Self {
            structure: Some(structure),
            is_use_case_diagram: matches!(diagram.body, Body::UseCase(_)),
            others: others.map(|entity| (entity.name.as_str(), entity)).collect(),
            links: ends
                .into_iter()
                .map(|(alias, ends)| (alias, (ends.len() == 1).then(|| ends[0])))
                .collect(),
        }
    }

    fn attachment(&self, note: &Note) -> Attachment {
        let Some(structure) = self.structure else { return Attachment::Nothing };
        let start = note.range.start();
        let before = structure.entities
            [..structure.entities.partition_point(|it| it.range.start() < start)]
            .last();
        let linked = || self.links.get(note.alias.as_ref()?.as_str()).copied().flatten();
        let target = match &note.target {
            NoteTarget::Elements(names) if names.len() == 1 => Some((&names[0], None)),
            NoteTarget::Member { owner, member } => Some((owner, Some(member))),
            NoteTarget::Previous => before.map(|entity| (&entity.name, None)),
            NoteTarget::Floating => linked().map(|end| (&end.name, end.member.as_ref())),
            _ => None,
        };
        let Some((name, member)) = target else { return Attachment::Nothing };
        match self.others.get(name.as_str()) {
            Some(entity) if entity.kind == EntityKind::UseCase => {
                Attachment::UseCase(entity.display.as_ref().unwrap_or(name).text.clone())
            }
            Some(_) => Attachment::Nothing,
            None if self.is_use_case_diagram => Attachment::UseCase(name.text.clone()),
            None => Attachment::Class {
                name: name.text.clone(),
                package: innermost_package(structure, start),
                member: member.cloned().map(Box::new),
            },
        }
    }
}

fn innermost_package(structure: &Structure, offset: TextSize) -> Option<usize> {
    let packages = &structure.packages;
    let last = packages.partition_point(|package| package.range.start() < offset).checked_sub(1);
    std::iter::successors(last, |&index| packages[index].parent)
        .find(|&index| packages[index].range.contains(offset))
}
