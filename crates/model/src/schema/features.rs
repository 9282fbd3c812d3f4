//! What OCL adds to classes: definitions, derivations, queries and redeclared operations.

use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, ClauseKind, Declaration, Definition, Identifier};
use rustc_hash::FxHashSet;

use super::builder::{Builder, DraftIndex, Site};
use super::contexts::Reader;
use super::implied::Implied;
use super::members::{Place, bare_operation};
use crate::constraints::Member;
use crate::ir::{Classes, Declared, Operation, OperationId, Parameter, PropertyId, Type};
use crate::{Code, Diagnostic, Sink, Symbol};

/// A class gives a property its value by `derive:` or `/name = value`.
pub(super) struct Derivation {
    pub(super) property: PropertyId,
    pub(super) draft: DraftIndex,
    pub(super) site: Site,
}

impl Builder<'_> {
    /// Ancestors come first, since a subclass may define a feature anew.
    pub(super) fn read_definitions(&mut self, readers: &[Reader]) {
        let mut definitions = Vec::new();
        for &reader in readers {
            for (context, clause) in reader
                .contexts
                .iter()
                .flat_map(|it| it.clauses.iter().map(move |clause| (it, clause)))
            {
                if let ClauseKind::Definition(definition) = &clause.kind
                    && let Some((draft, _)) =
                        self.context_class(reader, context, &mut Sink::default())
                {
                    definitions.push((reader, draft, definition));
                }
            }
        }
        definitions.sort_by_key(|&(_, draft, _)| self.drafts[draft].class.lineage.len());
        for (reader, draft, definition) in definitions {
            self.define(reader, draft, definition);
        }
    }

    /// A property is derived for all objects or for none.
    pub(super) fn mark_derived(&mut self) {
        let (own, inherited): (Vec<_>, Vec<_>) = std::mem::take(&mut self.derivations)
            .into_iter()
            .partition(|it| it.property.class == self.drafts[it.draft].class.id);
        let written: FxHashSet<_> = own.iter().map(|it| it.property).collect();
        own.iter().for_each(|it| self.derive(it.property, &written));
        for Derivation { property, draft, site } in inherited {
            let (owner, declared) = (self.class(property.class), self.property(property));
            if declared.is_derived || !owner.is_instantiable() {
                self.derive(property, &written);
                continue;
            }
            let message = format!(
                "`{}` stores `{}`, so a subclass cannot derive it",
                owner.name, declared.name
            );
            let help = format!("Derive it in `{}` too, or write an invariant.", owner.name);
            let found = Diagnostic::error(Code::TypeMismatch, site.range, message).with_help(help);
            self.report_if_typed(site.sheet, draft, found);
        }
    }

    /// What overrides a query is a query. `order` has each class after its ancestors.
    pub(super) fn inherit_queries(&mut self, order: &[DraftIndex]) {
        for &draft in order {
            let class = &self.drafts[draft].class;
            let inherited = class.lineage[1..].iter().flat_map(|&id| &self.class(id).operations);
            let overrides = inherited.filter(|it| it.is_query).flat_map(|query| {
                let is_override = |it: &&Operation| {
                    !it.is_query
                        && it.name == query.name
                        && it.parameters.len() == query.parameters.len()
                };
                class.operations.iter().filter(is_override).map(|it| it.id.index as usize)
            });
            for index in overrides.collect::<Vec<_>>() {
                self.drafts[draft].class.operations[index].is_query = true;
            }
        }
    }

    /// What a clause says about the member itself.
    pub(super) fn apply(
        &mut self,
        draft: DraftIndex,
        member: &mut Member,
        clause: &ClauseKind,
        site: Site,
    ) {
        match (clause, member) {
            (ClauseKind::Derive(_), Member::Property(id)) => {
                self.derivations.push(Derivation { property: *id, draft, site })
            }
            (
                ClauseKind::Invariant(_) | ClauseKind::Definition(_) | ClauseKind::Partition(_),
                _,
            ) => {}
            (_, Member::Operation(id)) => {
                *id = self.own_operation(draft, *id);
                let operation = &mut self.drafts[draft].class.operations[id.index as usize];
                operation.is_query |= matches!(clause, ClauseKind::Body(_));
            }
            _ => {}
        }
    }

    /// A contract for an inherited operation redeclares it.
    fn own_operation(&mut self, draft: DraftIndex, operation: OperationId) -> OperationId {
        let class = &self.drafts[draft].class;
        if operation.class == class.id {
            return operation;
        }
        let id = OperationId { class: class.id, index: class.operations.len() as u32 };
        let copy = Operation { id, is_abstract: false, ..self.operation(operation).clone() };
        self.drafts[draft].class.operations.push(copy);
        id
    }

    /// The opposite of a role follows from it, unless it is among those with a derivation of their own.
    fn derive(&mut self, id: PropertyId, written: &FxHashSet<PropertyId>) {
        let property = self.property_mut(id);
        property.is_derived = true;
        if let Some(opposite) = property.role.as_ref().map(|role| role.opposite)
            && !written.contains(&opposite)
            && !std::mem::replace(&mut self.property_mut(opposite).is_derived, true)
        {
            self.imply(opposite.class, Implied::Inverse(opposite));
        }
    }

    fn define(&mut self, reader: Reader, draft: DraftIndex, definition: &Definition) {
        let (name, place) =
            (reader.name(&definition.name), Place { draft, sheet: reader.sheet, package: None });
        let declared =
            self.written_type(reader, place, &definition.name, definition.type_name.as_ref());
        let class = &self.drafts[draft].class;
        let rival =
            self.property_named(draft, &name.text).filter(|_| definition.parameters.is_none());
        if let Some(id) = rival.filter(|&id| id.class != class.id && self.property(id).is_derived) {
            return self.declare(place.site(name.range), Symbol::Property(id));
        }
        let is_taken = match &definition.parameters {
            Some(written) => class
                .operations
                .iter()
                .any(|it| it.name == name.text && it.parameters.len() == written.len()),
            None => rival.is_some(),
        };
        if is_taken {
            return self.report_redefinition(place, &name, definition);
        }
        let symbol = if let Some(written) = &definition.parameters {
            let id = OperationId { class: class.id, index: class.operations.len() as u32 };
            let parameters = self.defined_parameters(reader, place, id, written);
            let (result, is_static) = (Some(declared), definition.is_static);
            let operation = Operation {
                parameters,
                result,
                is_static,
                is_query: true,
                ..bare_operation(id, name.text)
            };
            self.drafts[draft].class.operations.push(operation);
            Symbol::Operation(id)
        } else {
            let property = self.add_property(draft, name.text, declared);
            (property.is_derived, property.is_static) = (true, definition.is_static);
            Symbol::Property(property.id)
        };
        self.declare(place.site(name.range), symbol);
    }

    fn defined_parameters(
        &mut self,
        reader: Reader,
        place: Place,
        id: OperationId,
        written: &[Declaration],
    ) -> Vec<Parameter> {
        let parameter = |(index, Declaration { name, type_name }): (usize, &Declaration)| {
            let site = Site { sheet: reader.sheet, range: name.range + reader.offset() };
            self.declare(site, Symbol::Parameter(id, index as u32));
            Parameter {
                name: name.text.clone(),
                declared: self.written_type(reader, place, name, type_name.as_ref()),
            }
        };
        written.iter().enumerate().map(parameter).collect()
    }

    /// In OCL any value may be null.
    fn written_type(
        &mut self,
        reader: Reader,
        place: Place,
        name: &Identifier,
        ty: Option<&ocl::TypeName>,
    ) -> Declared {
        if let Some(ty) = ty {
            return super::types::optional(self.declared(place, &reader.text(ty.range)));
        }
        let found = Diagnostic::error(
            Code::TypeMismatch,
            name.range + reader.offset(),
            format!("`{}` needs a type", name.text),
        );
        self.report_if_typed(
            place.sheet,
            place.draft,
            found.with_help("Write `def: name : Type = value`."),
        );
        Declared::plain(Type::Error)
    }

    fn report_redefinition(&mut self, place: Place, name: &Text, definition: &Definition) {
        let message =
            format!("`{}` already has `{}`", self.drafts[place.draft].class.name, name.text);
        let clause = if definition.parameters.is_some() { "body" } else { "derive" };
        let help =
            format!("`def:` adds a new feature. Give a declared one its value with `{clause}:`.");
        let found = Diagnostic::error(Code::DuplicateMember, name.range, message).with_help(help);
        self.report_if_typed(place.sheet, place.draft, found);
    }
}
