//! Attributes, operations and enum literals.

use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::structure::{self, Member, MemberKind, Modifiers, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Draft, DraftIndex, Site};
use super::types::{UNTYPED, kind_for, read_multiplicity, read_type, repeated, type_of, usual};
use crate::ir::{
    ClassKind, CollectionKind, Declared, Operation, OperationId, Parameter, PropertyId, Type,
};
use crate::names::{is_identifier, range_of};
use crate::{Code, Diagnostic, Name, Symbol, TextRange};

/// Where a member stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) draft: DraftIndex,
    pub(super) sheet: usize,
    pub(super) package: Option<usize>,
}

impl Place {
    pub(super) fn site(self, range: TextRange) -> Site {
        Site { sheet: self.sheet, range }
    }
}

/// An attribute's `= value`.
pub(super) struct DefaultValue<'db> {
    pub(super) place: Place,
    pub(super) property: PropertyId,
    pub(super) text: &'db Text,
    pub(super) is_derivation: bool,
}

/// What reading one class's members remembers.
#[derive(Default)]
pub(super) struct Reading<'db> {
    pub(super) defaults: Vec<DefaultValue<'db>>,
    /// The lines of the body that is being read. Repeating a member in another body is no fault.
    lines: FxHashSet<&'db str>,
    operation_names: FxHashSet<&'db str>,
    literals: FxHashMap<&'db str, u32>,
}

impl<'db> Builder<'db> {
    /// The members of its ancestors must have been read.
    pub(super) fn read_members(&mut self, draft: DraftIndex, reading: &mut Reading<'db>) {
        reading.operation_names.clear();
        reading.literals.clear();
        self.reserve_members(draft);
        for body in 0..self.drafts[draft].entities.len() {
            let (sheet, entity) = self.drafts[draft].entities[body];
            let place = Place { draft, sheet, package: entity.package };
            let is_enum = self.drafts[draft].class.kind == ClassKind::Enum;
            reading.lines.clear();
            for member in &entity.members {
                // Overloads and prefixed names take many forms, so only an exact repeat is surely a slip.
                let line = &self.sheets[sheet].text[member.range];
                if member.kind != MemberKind::Text && !reading.lines.insert(line) {
                    self.report_repeat(place, &member.name);
                    continue;
                }
                match member.kind {
                    _ if is_enum => self.read_literals(place, member, reading),
                    MemberKind::Attribute => self.read_attribute(place, member, reading),
                    MemberKind::Operation => self.read_operation(place, member, reading),
                    MemberKind::Text => {}
                }
            }
        }
    }

    fn reserve_members(&mut self, draft: DraftIndex) {
        let Draft { class, entities, .. } = &mut self.drafts[draft];
        let members = || entities.iter().flat_map(|(_, entity)| &entity.members);
        let operations = members().filter(|member| member.kind == MemberKind::Operation).count();
        class.operations.reserve_exact(operations);
        // Most classes also get a role or two.
        class.properties.reserve_exact(members().count() - operations + 2);
    }

    pub(super) fn declared(&mut self, place: Place, text: &Text) -> Declared {
        read_type(&text.text, &mut |name, needs_declaration| {
            let draft = self.find(place.sheet, name, place.package)?;
            if needs_declaration && self.drafts[draft].entities.is_empty() {
                return None;
            }
            let class = &self.drafts[draft].class;
            let (ty, symbol) = (type_of(class), Symbol::Class(class.id));
            self.refer(place.site(range_of(&text.text, name) + text.range.start()), symbol);
            Some(ty)
        })
    }

    fn with_multiplicity(
        &mut self,
        place: Place,
        value: Declared,
        text: &Text,
        kind: CollectionKind,
    ) -> Declared {
        if let Some(multiplicity) = read_multiplicity(&text.text) {
            return repeated(value, multiplicity, kind);
        }
        let message = format!("`{}` is not a multiplicity, so it is read as `*`", text.text);
        let found = Diagnostic::warning(Code::IgnoredText, text.range, message)
            .with_help("Write a number, `*`, or a range such as `0..5`.");
        self.report_if_typed(place.sheet, place.draft, found);
        repeated(value, crate::ir::Multiplicity::MANY, kind)
    }

    fn member_type(&mut self, place: Place, member: &Member) -> Option<Declared> {
        let text = member.type_text.as_ref()?;
        let value = self.declared(place, text);
        let Some(multiplicity) = &member.multiplicity else { return Some(value) };
        let kind = collection_kind(text, multiplicity, member.modifiers);
        Some(self.with_multiplicity(place, value, multiplicity, kind))
    }

    fn read_attribute(&mut self, place: Place, member: &'db Member, reading: &mut Reading<'db>) {
        let declared = self
            .member_type(place, member)
            .or_else(|| Some(Declared::plain(literal_type(&member.default.as_ref()?.text)?)));
        let id = match self.property_named(place.draft, &member.name.text) {
            Some(id) => {
                self.redeclare(place, &member.name, id, declared);
                id
            }
            None => {
                let declared = declared.unwrap_or(Declared::plain(UNTYPED));
                self.add_property(place.draft, member.name.text.clone(), declared).id
            }
        };
        let class = &mut self.drafts[place.draft].class;
        if id.class == class.id {
            let property = &mut class.properties[id.index as usize];
            property.is_static |= member.modifiers.is_static;
            property.is_read_only |= member.modifiers.is_read_only;
        }
        self.declare(place.site(member.name.range), Symbol::Property(id));
        if let Some(text) = &member.default {
            let is_derivation = member.modifiers.is_derived;
            reading.defaults.push(DefaultValue { place, property: id, text, is_derivation });
        }
    }

    /// An attribute that is written again, here or in a subclass, is still one attribute.
    fn redeclare(&mut self, place: Place, name: &Text, id: PropertyId, declared: Option<Declared>) {
        let own = &self.property(id).declared;
        let Some(declared) = declared.filter(|it| it != own) else { return };
        if self.property(id).declared.ty == UNTYPED && id.class == self.drafts[place.draft].class.id
        {
            self.property_mut(id).declared = declared;
            return;
        }
        let owner = &self.class(id.class).name;
        let message = format!("`{owner}` already has `{}`, with another type", name.text);
        let found = Diagnostic::error(Code::DuplicateMember, name.range, message)
            .with_help("Give both the same type, or rename one.");
        self.report_if_typed(place.sheet, place.draft, found);
    }

    fn read_operation(&mut self, place: Place, member: &'db Member, reading: &mut Reading<'db>) {
        let parameters: Vec<_> =
            member.parameters.iter().map(|it| self.parameter(place, it)).collect();
        let result = self.member_type(place, member).filter(|result| result.ty != Type::Void);
        let class = &mut self.drafts[place.draft].class;
        let next = class.operations.len() as u32;
        let is_same =
            |it: &&Operation| it.name == member.name.text && are_alike(&it.parameters, &parameters);
        let is_new_name = reading.operation_names.insert(&member.name.text);
        let same = if is_new_name { None } else { class.operations.iter().find(is_same) };
        let id = same.map_or(OperationId { class: class.id, index: next }, |same| same.id);
        if id.index == next {
            class
                .operations
                .push(Operation { parameters, ..bare_operation(id, member.name.text.clone()) });
        }
        let operation = &mut class.operations[id.index as usize];
        operation.result = operation.result.take().or(result);
        operation.is_static |= member.modifiers.is_static;
        operation.is_abstract |= member.modifiers.is_abstract;
        operation.is_query |= member.modifiers.is_query;
        operation.is_async |= member.modifiers.is_async;
        operation.is_public &= matches!(member.visibility, None | Some(Visibility::Public));
        self.declare(place.site(member.name.range), Symbol::Operation(id));
        for (index, parameter) in member.parameters.iter().enumerate() {
            self.declare(place.site(parameter.name.range), Symbol::Parameter(id, index as u32));
        }
    }

    fn parameter(&mut self, place: Place, parameter: &structure::Parameter) -> Parameter {
        let name = &parameter.name;
        let Some(text) = &parameter.type_text else {
            // `f(int)` and `f(Order)` give a type alone, and `f(date)` a name alone.
            let is_type = self.find(place.sheet, &name.text, place.package).is_some()
                || usual(&name.text).is_some()
                    && !matches!(name.as_str(), "date" | "text" | "number" | "timestamp");
            let declared =
                if is_type { self.declared(place, name) } else { Declared::plain(UNTYPED) };
            return Parameter { name: name.text.clone(), declared };
        };
        let mut declared = self.declared(place, text);
        if let Some(multiplicity) = &parameter.multiplicity {
            let kind = collection_kind(text, multiplicity, Modifiers::default());
            declared = self.with_multiplicity(place, declared, multiplicity, kind);
        }
        Parameter { name: name.text.clone(), declared }
    }

    fn read_literals(&mut self, place: Place, member: &'db Member, reading: &mut Reading<'db>) {
        let name = &member.name;
        let is_plain = member.kind != MemberKind::Operation && member.type_text.is_none();
        // `RED(1)` and `RED : 1` are literals with values, and `code : int` is a field.
        if !is_plain && name.text.contains(char::is_lowercase) {
            return;
        }
        let words = name.text.split([',', ';']).map(str::trim).filter(|word| !word.is_empty());
        for word in words.map(|word| word.split(['(', '=']).next().unwrap_or(word).trim_end()) {
            if !is_identifier(word) {
                continue;
            }
            let class = &mut self.drafts[place.draft].class;
            let index = *reading.literals.entry(word).or_insert_with(|| {
                class.literals.push(word.into());
                class.literals.len() as u32 - 1
            });
            let symbol = Symbol::EnumLiteral(class.id, index);
            self.declare(place.site(range_of(&name.text, word) + name.range.start()), symbol);
        }
    }

    fn report_repeat(&mut self, place: Place, name: &Text) {
        let message =
            format!("`{}` lists `{}` twice", self.drafts[place.draft].class.name, name.text);
        let found = Diagnostic::warning(Code::DuplicateMember, name.range, message);
        self.report(place.sheet, place.draft, found.with_help("Remove or rename one."));
    }
}

/// Without a type, only its name tells a parameter from that of an overload.
fn are_alike(left: &[Parameter], right: &[Parameter]) -> bool {
    left.len() == right.len()
        && left.iter().zip(right).all(|(left, right)| {
            left.declared == right.declared
                && (left.declared.ty != UNTYPED || left.name == right.name)
        })
}

pub(super) fn bare_operation(id: OperationId, name: Name) -> Operation {
    Operation {
        id,
        name,
        parameters: Vec::new(),
        result: None,
        is_static: false,
        is_abstract: false,
        is_query: false,
        is_async: false,
        is_public: true,
    }
}

/// `int[4]` is an array, and `int [1..4]` is what its properties say.
fn collection_kind(ty: &Text, multiplicity: &Text, modifiers: Modifiers) -> CollectionKind {
    let touches = u32::from(ty.range.end()) + 1 == u32::from(multiplicity.range.start());
    if touches && !multiplicity.text.contains(['.', '*']) {
        return CollectionKind::Sequence;
    }
    kind_for(modifiers.is_ordered, modifiers.is_non_unique)
}

/// The type that `count = 0` implies.
fn literal_type(value: &str) -> Option<Type> {
    match value {
        "true" | "false" => Some(Type::Boolean),
        _ if value.starts_with(['\'', '"']) => Some(Type::String),
        _ if value.parse::<i128>().is_ok() => Some(Type::Integer),
        _ => value.parse::<f64>().ok().filter(|it| it.is_finite()).map(|_| Type::Real),
    }
}
