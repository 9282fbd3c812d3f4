//! Declares a class, operation, attribute or literal that is used but missing.

use itertools::Itertools;
use oclave_model::ir::{ClassId, ClassKind, Classes, Type};
use oclave_model::{
    Db, Diagnostic, Edit, Location, Missing, Sought, SourceFile, Symbol, TextRange, TextSize,
    declarations, diagrams, file_range, parsed, scope, symbol_location, visible_files,
};
use oclave_syntax::diagram::Body;
use oclave_syntax::diagram::structure::EntityKind;
use oclave_syntax::ocl::parse_expression;

use super::guess::{type_of_literal, type_of_name};
use super::{Offer, Selected};
use crate::text::{brackets_after, insertion, is_identifier, line_at, line_before, lines_above};
use crate::trees::{diagram_at, extent};
use crate::{Change, model_file};

pub(super) fn declare(
    selected: Selected<'_>,
    found: &Diagnostic,
    missing: &Missing,
) -> Option<Offer> {
    let (db, name) = (selected.db, &missing.name);
    let file = model_file(db, selected.file).filter(|_| is_identifier(name))?;
    let classes = scope(db, file);
    let usage =
        Usage { text: selected.file.text(db), range: found.range, missing, classes: &classes };
    let (class, is_call) = match &missing.sought {
        Sought::Class => return declare_class(db, file, name),
        Sought::Property(class) | Sought::Static(class) => (*class, false),
        Sought::Operation(class) => (*class, true),
        Sought::Member(Type::Object(class)) => (*class, missing.arguments.is_some()),
        Sought::Value { sources, .. } => (sources.last()?.class()?, missing.arguments.is_some()),
        Sought::Member(_) => return None,
    };
    let is_declared = !classes.operations_named(class, name).is_empty()
        || classes.property_named(class, name).is_some();
    let (noun, member) = match missing.sought {
        _ if is_declared => return None,
        _ if classes.class(class).kind == ClassKind::Enum => ("literal", name.to_string()),
        Sought::Static(_) => ("attribute", format!("{{static}} {name} : {}", usage.value_type())),
        _ if is_call => ("operation", usage.operation()),
        _ => ("attribute", format!("{name} : {}", usage.value_type())),
    };
    let title = format!("Declare {noun} `{name}` in `{}`", classes.class(class).name);
    Some((title, add_member(db, file, class, &member)?))
}

/// Where a missing name stands.
struct Usage<'a> {
    text: &'a str,
    range: TextRange,
    missing: &'a Missing,
    classes: &'a dyn Classes,
}

impl Usage<'_> {
    fn spelt(&self, ty: &Type) -> Option<String> {
        let is_known = !matches!(ty, Type::Error | Type::Void | Type::Invalid | Type::Any);
        is_known.then(|| ty.display(self.classes).to_string())
    }

    fn value_type(&self) -> String {
        let line = &self.text[line_at(self.text, self.range.start())];
        let hinted = self.missing.hint.as_ref().and_then(|hint| self.spelt(hint));
        hinted.unwrap_or_else(|| type_of_name(line, &self.missing.name).into())
    }

    fn operation(&self) -> String {
        let is_query = !matches!(self.missing.sought, Sought::Operation(_));
        let is_assigned = line_before(self.text, self.range.start()).trim_end().ends_with(":=");
        let result = (is_query || is_assigned).then(|| format!(" : {}", self.value_type()));
        let (name, parameters) = (&self.missing.name, self.parameters().join(", "));
        let mark = if is_query { " {query}" } else { "" };
        format!("{name}({parameters}){}{mark}", result.unwrap_or_default())
    }

    /// Named after the arguments, where those are names.
    fn parameters(&self) -> Vec<String> {
        let Some(list) = brackets_after(self.text, self.range.end()) else { return Vec::new() };
        let call = format!("call({})", &self.text[list]);
        let tree = parse_expression(&call, TextSize::new(0));
        // A `context` line declares its parameters already.
        let Some(parsed) = tree.tree.as_call().filter(|_| tree.errors.is_empty()) else {
            return vec![self.text[list].trim().into()];
        };
        let mut taken = Vec::new();
        let parameters = parsed.arguments.iter().enumerate().map(|(index, argument)| {
            let written = &call[argument.range];
            let last = written.rsplit('.').next().unwrap_or(written);
            let is_name = is_identifier(last) && type_of_literal(last).is_none() && last != "self";
            let is_free = is_name && !taken.contains(&last);
            taken.push(last);
            let name = if is_free { last.into() } else { format!("value{}", index + 1) };
            let checked = self.missing.arguments.iter().flatten().nth(index);
            let ty = checked.and_then(|ty| self.spelt(ty)).unwrap_or_else(|| {
                type_of_literal(written).unwrap_or_else(|| type_of_name(self.text, last)).into()
            });
            format!("{name} : {ty}")
        });
        parameters.collect_vec()
    }
}

fn declare_class(db: &dyn Db, file: SourceFile, name: &str) -> Option<Offer> {
    let mut visible = visible_files(db, file).iter().rev().flat_map(|&file| diagrams(db, file));
    let declaration = format!("class {name}");
    let (file, edit) = match visible
        .find(|&&it| !declarations(db, it).is_empty() && !it.is_unclosed(db))
    {
        Some(&home) => {
            let file = home.file(db);
            (file, lines_above(file.text(db), extent(db, home).end(), &declaration))
        }
        None => (file, new_diagram(db, file, diagrams(db, file).first()?.offset(db), &declaration)),
    };
    Some((format!("Declare class `{name}`"), Change::of(file, [edit])))
}

/// A class diagram above the line at `offset`. It has a name, so that no other diagram's changes.
pub(super) fn new_diagram(db: &dyn Db, file: SourceFile, offset: TextSize, body: &str) -> Edit {
    let names = std::iter::once("classes".into()).chain((2..).map(|it| format!("classes{it}")));
    let is_free = |name: &String| diagrams(db, file).iter().all(|it| it.name(db) != name);
    let name = names.into_iter().find(is_free).unwrap_or_default();
    lines_above(file.text(db), offset, &format!("@startuml {name}\n{body}\n@enduml\n\n"))
}

fn add_member(db: &dyn Db, file: SourceFile, class: ClassId, member: &str) -> Option<Change> {
    let Location { file, range } = symbol_location(db, file, Symbol::Class(class))?;
    let (text, diagram) = (file.text(db), diagram_at(db, file, range.start())?);
    let Body::Class(structure) = &parsed(db, diagram).tree.body else { return None };
    let entities = structure.entities.iter().filter(|it| it.kind != EntityKind::Addition);
    let mut places = entities.map(|entity| file_range(db, diagram, entity.range));
    let edit = match places.find(|place| place.contains_range(range)) {
        None => {
            lines_above(text, range.start(), &format!("class {} {{\n  {member}\n}}", &text[range]))
        }
        Some(place) if !text[place].ends_with('}') => {
            insertion(text, place.end(), &format!(" {{\n  {member}\n}}"))
        }
        Some(place) => {
            let brace = place.end() - TextSize::of('}');
            match line_before(text, brace).trim() {
                "" => lines_above(text, brace, &format!("  {member}")),
                _ => insertion(text, brace, &format!("\n  {member}\n")),
            }
        }
    };
    Some(Change::of(file, [edit]))
}
