//! What may be typed at the cursor.

mod candidates;
mod probe;
mod situation;

use std::fmt::Display;

use itertools::Itertools;
use oclave_coverage::Criterion;
use oclave_flow::{ElementKind, graph_of};
use oclave_model::ir::Classes;
use oclave_model::{
    Code, Database, Db, Diagram, Scope, Sought, SourceFile, TextRange, TextSize, diagrams, parsed,
    scope,
};
use oclave_syntax::FileKind;
use oclave_syntax::diagram::Body;
use oclave_syntax::diagram::structure::EntityKind;
use oclave_syntax::suite::quote_title;

pub(crate) use candidates::candidates;
pub(crate) use probe::{probe, probe_edit};
pub(crate) use situation::{Situation, situation};

use crate::actions::relative_path;
use crate::model_file;
use crate::text::{is_identifier, line_before, word_at};
use crate::trees::{diagram_at, participant_names, state_names};
use candidates::{class_names, operation, operations, property};

const IN_VALUES: &str = "true false null not if let";
const TYPES: &str = "Integer Real String Boolean Date Instant Set OrderedSet Bag Sequence Optional";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// A value's type, or an operation's result.
    pub detail: Option<String>,
    /// Present where it is called.
    pub parameters: Option<Vec<String>>,
}

/// Of a name, wherever an editor shows one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Class,
    Property,
    Operation,
    Parameter,
    Literal,
    Variable,
    State,
    Diagram,
    Test,
    Keyword,
    File,
}

impl Completion {
    fn new(label: &str, kind: Kind) -> Self {
        Self { label: label.into(), kind, detail: None, parameters: None }
    }

    fn call(label: &str, parameters: Vec<String>, result: Option<String>) -> Self {
        Self { detail: result, parameters: Some(parameters), ..Self::new(label, Kind::Operation) }
    }

    fn detailed(self, detail: impl Display) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }

    /// Such as `update(amount : Integer) : Boolean`.
    pub fn signature(&self) -> String {
        let parameters = self.parameters.as_ref().map(|all| format!("({})", all.join(", ")));
        let result = self.detail.as_ref().map(|ty| format!(" : {ty}"));
        format!("{}{}{}", self.label, parameters.unwrap_or_default(), result.unwrap_or_default())
    }
}

/// The text that a choice replaces, and the choices, likeliest first. The editor filters them by what is
/// typed, and asks again after the first letter. The database is left as it was.
pub fn completions(
    db: &mut Database,
    files: &[SourceFile],
    (file, offset): (SourceFile, TextSize),
) -> (TextRange, Vec<Completion>) {
    let (situation, word) = (situation(db, file, offset), word_at(file.text(db), offset));
    let missing =
        matches!(situation, Situation::Expression(_)).then(|| probe(db, file, word)).flatten();
    let (db, model): (&dyn Db, _) = (db, model_file(db, file).unwrap_or(file));
    let (classes, before) = (scope(db, model), line_before(file.text(db), offset));
    let elements = || {
        diagram_at(db, file, offset).map_or_else(Vec::new, |it| elements(db, it, &classes, word))
    };
    let behaviours = || diagrams(db, model).iter().filter_map(|&diagram| graph_of(db, diagram));
    let all = match &situation {
        Situation::Nothing => Vec::new(),
        Situation::Keywords(words) => keywords(words).collect(),
        Situation::Statement(words) => elements().into_iter().chain(keywords(words)).collect(),
        Situation::Elements => elements(),
        Situation::Classes => class_names(&classes).collect(),
        Situation::Types => keywords(TYPES).chain(class_names(&classes)).collect(),
        Situation::Members(class) => named_members(&classes, class),
        Situation::Codes => {
            let criteria = Criterion::ALL.iter().map(|criterion| criterion.name());
            Code::ALL.iter().map(|code| code.name()).chain(criteria).flat_map(keywords).collect()
        }
        Situation::Files => (files.iter())
            .filter(|&&it| it != file && is_model(db, it))
            .map(|&other| Completion::new(&relative_path(db, file, other), Kind::File))
            .collect(),
        Situation::Diagrams => behaviours()
            .map(|vag| Completion::new(&quote_title(&vag.name), Kind::Diagram))
            .collect(),
        Situation::States(diagram) => (behaviours().filter(|vag| vag.name == diagram))
            .flat_map(|vag| vag.elements_of(ElementKind::State))
            .map(|(_, state)| Completion::new(&quote_title(&state.label), Kind::State))
            .collect(),
        Situation::Expression(words) => {
            let mut all = missing.as_ref().map_or_else(Vec::new, |it| candidates(&classes, it));
            let sought = missing.as_ref().map(|missing| &missing.sought);
            let is_value = matches!(sought, Some(Sought::Value { .. }));
            if !before[..before.len() - usize::from(offset - word.start())].ends_with(['.', '>']) {
                all.extend(keywords(words));
            }
            if is_value {
                all.extend(keywords(IN_VALUES));
            }
            // There may be thousands, and few expressions start with one.
            if is_value && file.text(db)[word].starts_with(|first: char| !first.is_lowercase()) {
                all.extend(class_names(&classes));
            }
            all
        }
    };
    let start = match situation {
        Situation::Codes | Situation::Files => {
            offset - TextSize::of(before.rsplit([' ', '\'', '"']).next().unwrap_or_default())
        }
        _ if before.trim_start().starts_with('@') => offset - TextSize::of(before.trim_start()),
        _ => word.start(),
    };
    (TextRange::new(start, offset), all)
}

fn is_model(db: &dyn Db, file: SourceFile) -> bool {
    let extension = file.path(db).extension().and_then(|extension| extension.to_str());
    extension.and_then(FileKind::from_extension).is_some() || file.has_extension(db, "ocl")
}

fn keywords(words: &str) -> impl Iterator<Item = Completion> {
    words.split_whitespace().map(|word| Completion::new(word, Kind::Keyword))
}

/// No brackets follow these.
fn named_members(classes: &dyn Classes, class: &str) -> Vec<Completion> {
    let Some(class) = classes.class_named(class) else { return Vec::new() };
    let calls = operations(classes, class.id).map(|it| operation(classes, it));
    let values = classes.all_properties(class.id).into_iter().map(|it| property(classes, it));
    calls.map(|call| Completion { parameters: None, ..call }).chain(values).collect()
}

/// `typed` is the word at the cursor, which is no offer merely for standing there.
fn elements<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    classes: &Scope<'_>,
    typed: TextRange,
) -> Vec<Completion> {
    let tree = &parsed(db, diagram).tree;
    let (names, kind) = match &tree.body {
        Body::Sequence(sequence) => (participant_names(sequence), Kind::Variable),
        Body::State(machine) => (state_names(machine), Kind::State),
        Body::Class(structure) | Body::UseCase(structure) => {
            let is_object =
                |kind| matches!(kind, EntityKind::Object | EntityKind::Actor | EntityKind::UseCase);
            let objects = structure.entities.iter().filter(|entity| is_object(entity.kind));
            (objects.map(|entity| &entity.name).collect(), Kind::Variable)
        }
        Body::Activity(_) | Body::Other(_) => return Vec::new(),
    };
    if names.is_empty() && matches!(tree.body, Body::Class(_)) {
        return class_names(classes).collect();
    }
    let others = names.into_iter().filter(|it| it.range + diagram.offset(db) != typed);
    let offer = |name: &oclave_model::Name| match is_identifier(name) {
        true => Completion::new(name, kind),
        false => Completion::new(&format!("\"{name}\""), kind),
    };
    others.map(|name| &name.text).unique().map(offer).collect()
}
