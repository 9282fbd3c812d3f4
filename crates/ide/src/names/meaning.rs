//! The names in one text: those that checking resolved, and those that only the drawing uses.

use oclave_coverage::suite::check_test;
use oclave_flow::lowered;
use oclave_model::ir::Classes;
use oclave_model::{
    Db, Diagram, Name, Reference, Sink, SourceFile, Symbol, TextRange, TextSize, Unit,
    declarations, locate_exactly, parsed, resolve_operation, resolve_property, scope,
};
use oclave_syntax::diagram::{Body, NoteTarget, Text, sequence, structure};
use oclave_syntax::suite::{ClauseKind, Expectation, parse_suite};
use oclave_syntax::{FileKind, blocks};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model_file;
use crate::text::{is_name_letter, range_of};
use crate::trees::{participant_names, sequence_statements, state_names, unit_at};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Symbol(Symbol),
    Diagram(Name),
    State { diagram: Name, state: Name },
}

/// The range is in the unit's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mention {
    pub(crate) range: TextRange,
    pub(crate) meaning: Meaning,
    pub(crate) is_declaration: bool,
}

#[derive(Default)]
pub(crate) struct Mentions {
    /// By position. Where one name means several things, a class comes first.
    pub(crate) all: Vec<Mention>,
    pub(crate) ties: Vec<[Symbol; 2]>,
}

#[salsa::tracked(no_eq)]
pub(crate) fn mentions<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Mentions {
    let mut mentions = Mentions::default();
    match unit {
        Unit::File(file) if file.has_extension(db, "suite") => mentions.add_suite(db, file),
        Unit::File(_) => mentions.add_checked(db, unit),
        Unit::Diagram(diagram) => {
            mentions.add_checked(db, unit);
            lowered(db, diagram).into_iter().for_each(|it| mentions.add_sink(&it.sink));
            mentions.add_drawn(db, diagram);
        }
    }
    let is_class = |it: &Mention| matches!(it.meaning, Meaning::Symbol(Symbol::Class(_)));
    mentions.all.sort_by_key(|it| (it.range.start(), !is_class(it)));
    mentions.all.dedup();
    mentions
}

/// The name that the cursor touches, and its range in the file.
pub(crate) fn mention_at(
    db: &dyn Db,
    file: SourceFile,
    offset: TextSize,
) -> Option<(Unit<'_>, &Mention, TextRange)> {
    let unit = unit_at(db, file, offset);
    let touched = mentions(db, unit).all.iter().filter_map(|mention| {
        let place = locate_exactly(db, unit, mention.range)?;
        let is_touched = place.file == file && place.range.contains_inclusive(offset);
        is_touched.then_some((unit, mention, place.range))
    });
    touched.min_by_key(|(.., range)| range.len())
}

impl Mentions {
    fn add(&mut self, range: TextRange, meaning: Meaning, is_declaration: bool) {
        self.all.push(Mention { range, meaning, is_declaration });
    }

    fn add_reference(&mut self, Reference { range, symbol }: Reference, is_declared: bool) {
        self.add(range, Meaning::Symbol(symbol), is_declared || symbol == Symbol::Local(range));
    }

    fn add_sink(&mut self, sink: &Sink) {
        sink.references.iter().for_each(|&reference| self.add_reference(reference, false));
        self.ties.extend(&sink.ties);
    }

    fn add_checked<'db>(&mut self, db: &'db dyn Db, unit: Unit<'db>) {
        let declared: FxHashSet<_> =
            declarations(db, unit).iter().map(|it| (it.range, it.symbol)).collect();
        for reference in oclave_model::sink(db, unit).references {
            self.add_reference(reference, declared.contains(&(reference.range, reference.symbol)));
        }
    }

    fn add_suite(&mut self, db: &dyn Db, file: SourceFile) {
        let Some(model) = model_file(db, file) else { return };
        let classes = scope(db, model);
        for test in parse_suite(file.text(db), TextSize::new(0)).tree {
            let diagram = &test.diagram.text;
            self.add(test.diagram.range, Meaning::Diagram(diagram.clone()), false);
            self.add_sink(&check_test(&test, &classes));
            for clause in &test.clauses {
                let ClauseKind::Then(Expectation::States(states)) = &clause.kind else { continue };
                for state in states {
                    let meaning =
                        Meaning::State { diagram: diagram.clone(), state: state.text.clone() };
                    self.add(state.range, meaning, false);
                }
            }
        }
    }

    fn add_drawn<'db>(&mut self, db: &'db dyn Db, diagram: Diagram<'db>) {
        let (parsed, own_name) = (parsed(db, diagram), diagram.name(db));
        let first_line = parsed.text.lines().next().unwrap_or_default();
        for name in blocks(first_line, FileKind::PlantUml).into_iter().filter_map(|it| it.name) {
            self.add(name.range, Meaning::Diagram(own_name.clone()), true);
        }
        let targets = || parsed.tree.notes.iter().map(|note| &note.target);
        let noted = targets().flat_map(|target| match target {
            NoteTarget::Elements(names) => &names[..],
            _ => &[],
        });
        match &parsed.tree.body {
            Body::Sequence(sequence) => {
                let names = participant_names(sequence).into_iter().chain(noted);
                self.add_alike(names, |first| Meaning::Symbol(Symbol::Local(first.range)));
                for statement in sequence_statements(&sequence.statements) {
                    if let sequence::StatementKind::Reference { label, .. } = &statement.kind {
                        let name = label.text.trim();
                        let range = range_of(&label.text, name) + label.range.start();
                        self.add(range, Meaning::Diagram(name.into()), false);
                    }
                }
            }
            Body::State(machine) => {
                self.add_alike(state_names(machine).into_iter().chain(noted), |first| {
                    Meaning::State { diagram: own_name.clone(), state: first.text.clone() }
                });
            }
            Body::Class(structure) | Body::UseCase(structure) => {
                self.add_structure(&scope(db, diagram.file(db)), structure, targets());
            }
            Body::Activity(_) | Body::Other(_) => {}
        }
    }

    /// Equal names mean one thing, which the first of them declares.
    fn add_alike<'a>(
        &mut self,
        names: impl Iterator<Item = &'a Text>,
        meaning: impl Fn(&Text) -> Meaning,
    ) {
        let mut firsts = FxHashMap::default();
        for name in names {
            let first = *firsts.entry(&name.text).or_insert(name);
            self.add(name.range, meaning(first), first.range == name.range);
        }
    }

    /// Aliases, objects and actors, and the classes and members that notes and lines point at.
    fn add_structure<'a>(
        &mut self,
        classes: &dyn Classes,
        structure: &'a structure::Structure,
        targets: impl Iterator<Item = &'a NoteTarget>,
    ) {
        let mut pointed = Vec::new();
        for target in targets {
            match target {
                NoteTarget::Elements(names) => pointed.extend(names.iter().map(|it| (it, None))),
                NoteTarget::Member { owner, member } => pointed.push((owner, Some(member))),
                _ => {}
            }
        }
        let ends = structure.relations.iter().flat_map(|it| [&it.left, &it.right]);
        pointed.extend(ends.map(|end| (&end.name, end.member.as_ref())));
        let is_class: FxHashSet<_> = (self.all.iter())
            .filter(|it| matches!(it.meaning, Meaning::Symbol(Symbol::Class(_))))
            .map(|it| it.range)
            .collect();
        let others = structure.entities.iter().filter(|it| !is_class.contains(&it.name.range));
        let mut locals: Vec<_> = others.clone().map(|entity| &entity.name).collect();
        let shown: FxHashMap<_, _> = others.map(|it| (&it.name.text, &it.display)).collect();
        let mut sink = Sink::default();
        for (name, member) in pointed {
            let class = match shown.get(&name.text) {
                Some(display) => {
                    locals.push(name);
                    display.as_ref().and_then(|display| classes.class_named(&display.text))
                }
                None => classes
                    .class_named(&name.text)
                    .inspect(|class| sink.refer(name.range, Symbol::Class(class.id))),
            };
            if let (Some(class), Some(member)) = (class, member) {
                let path = member.text.split('(').next().unwrap_or_default().trim_end();
                let word = &path[path.trim_end_matches(is_name_letter).len()..];
                let range = range_of(&member.text, word) + member.range.start();
                let word = Text { text: word.into(), range };
                if resolve_operation(classes, class.id, &word, None, &mut sink).is_none() {
                    resolve_property(classes, class.id, &word, &mut sink);
                }
            }
        }
        sink.references.retain(|it| !is_class.contains(&it.range));
        self.add_sink(&sink);
        self.add_alike(locals.into_iter(), |first| Meaning::Symbol(Symbol::Local(first.range)));
    }
}
