//! Attributes, operations and enum literals.

use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::structure::{self, Member, MemberKind, Modifiers, Visibility};
use rustc_hash::FxHashMap;

use super::builder::{Builder, DraftIndex, Site};
use super::types::{UNTYPED, kind_for, read_multiplicity, read_type, repeated, type_of, usual};
use crate::ir::{
    ClassKind, CollectionKind, Declared, Operation, OperationId, Parameter, PropertyId, Type,
};
use crate::names::{is_identifier, range_of, slice_of};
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
    /// Which of the class's declarations is being read. Repeating a member in another one is no fault.
    body: usize,
    /// The last declaration that had each member.
    bodies: FxHashMap<Symbol, usize>,
    operations: FxHashMap<(Name, Vec<Type>), u32>,
    literals: FxHashMap<Name, u32>,
}

impl Reading<'_> {
    fn is_repeated(&mut self, symbol: Symbol) -> bool {
        self.bodies.insert(symbol, self.body) == Some(self.body)
    }
}

impl<'db> Builder<'db> {
    /// The members of its ancestors must have been read.
    pub(super) fn read_members(&mut self, draft: DraftIndex, reading: &mut Reading<'db>) {
        reading.bodies.clear();
        reading.operations.clear();
        reading.literals.clear();
        for body in 0..self.drafts[draft].entities.len() {
            let (sheet, entity) = self.drafts[draft].entities[body];
            let place = Place { draft, sheet, package: entity.package };
            let is_enum = self.drafts[draft].class.kind == ClassKind::Enum;
            reading.body = body;
            for member in &entity.members {
                match member.kind {
                    _ if is_enum => self.read_literals(place, member, reading),
                    MemberKind::Attribute => self.read_attribute(place, member, reading),
                    MemberKind::Operation => self.read_operation(place, member, reading),
                    MemberKind::Text => {}
                }
            }
        }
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
        self.declare_member(place, &member.name, Symbol::Property(id), reading);
        if let Some(text) = &member.default {
            let is_derivation = member.modifiers.is_derived;
            reading.defaults.push(DefaultValue { place, property: id, text, is_derivation });
        }
    }

    /// An attribute that is written again, here or in a subclass, is still one attribute.
    fn redeclare(&mut self, place: Place, name: &Text, id: PropertyId, declared: Option<Declared>) {
        let Some(declared) = declared.filter(|it| *it != self.property(id).declared) else {
            return;
        };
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

    fn read_operation(&mut self, place: Place, member: &Member, reading: &mut Reading) {
        let parameters: Vec<_> =
            member.parameters.iter().map(|it| self.parameter(place, it)).collect();
        let result = self.member_type(place, member).filter(|result| result.ty != Type::Void);
        // Without a type, only its name tells a parameter from that of an overload.
        let key = |it: &Parameter| match &it.declared.ty {
            ty if *ty == UNTYPED => Type::Opaque(it.name.clone()),
            ty => ty.clone(),
        };
        let signature = (member.name.text.clone(), parameters.iter().map(key).collect());
        let class = &mut self.drafts[place.draft].class;
        let next = class.operations.len() as u32;
        let id = OperationId {
            class: class.id,
            index: *reading.operations.entry(signature).or_insert(next),
        };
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
        self.declare_member(place, &member.name, Symbol::Operation(id), reading);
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

    fn read_literals(&mut self, place: Place, member: &Member, reading: &mut Reading) {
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
            let index = *reading.literals.entry(word.into()).or_insert_with(|| {
                class.literals.push(word.into());
                class.literals.len() as u32 - 1
            });
            let symbol = Symbol::EnumLiteral(class.id, index);
            self.declare_member(place, &slice_of(name, word), symbol, reading);
        }
    }

    fn declare_member(&mut self, place: Place, name: &Text, symbol: Symbol, reading: &mut Reading) {
        self.declare(place.site(name.range), symbol);
        let is_reported = |found: &Diagnostic| found.range == name.range;
        if reading.is_repeated(symbol)
            && !self.sheets[place.sheet].sink.diagnostics.last().is_some_and(is_reported)
        {
            let class = &self.drafts[place.draft].class.name;
            let message = format!("`{class}` lists `{}` twice", name.text);
            let found = Diagnostic::warning(Code::DuplicateMember, name.range, message);
            self.report(place.sheet, place.draft, found.with_help("Remove or rename one."));
        }
    }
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
