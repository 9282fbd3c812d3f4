//! Turns `name : Class { property = value }` into instances, for object diagrams and for suites.

use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{Expression, Identifier};
use rustc_hash::FxHashMap;

use crate::check::{Environment, check_expression};
use crate::ir::{
    ClassKind, Classes, CollectionKind, Expr, ExprKind, Instance, Part, Property, PropertyId,
    Snapshot, Type,
};
use crate::names::{resolve_class, resolve_property};
use crate::value::check_value;
use crate::{Code, Diagnostic, Name, Sink, Symbol, TextRange};

/// Add every object first, since a value may name a later one.
pub struct SnapshotBuilder<'a> {
    classes: &'a dyn Classes,
    snapshot: Snapshot,
    ranges: Vec<TextRange>,
    /// `None` for an object whose fault is reported.
    indices: FxHashMap<Name, Option<u32>>,
}

impl<'a> SnapshotBuilder<'a> {
    pub fn new(classes: &'a dyn Classes) -> Self {
        Self {
            classes,
            snapshot: Snapshot::default(),
            ranges: Vec::new(),
            indices: FxHashMap::default(),
        }
    }

    /// The object's index, which is its slot in expressions. `None` after reporting a fault.
    pub fn add_object(&mut self, name: &Text, class: &Text, sink: &mut Sink) -> Option<u32> {
        let std::collections::hash_map::Entry::Vacant(entry) =
            self.indices.entry(name.text.clone())
        else {
            let found = Diagnostic::error(
                Code::DuplicateMember,
                name.range,
                format!("there is already an object `{}`", name.text),
            );
            sink.report(found.with_help("Give each object its own name."));
            return None;
        };
        let index = entry.insert(None);
        let found = self.classes.class(resolve_class(self.classes, class, sink)?);
        if !found.is_instantiable() {
            let (what, help) = match found.kind {
                ClassKind::Enum => ("an enum", "Write its literals as values."),
                ClassKind::Interface => ("an interface", "Name a class that implements it."),
                _ => ("abstract", "Name one of its subclasses."),
            };
            let message = format!("`{}` is {what}, so it has no objects of its own", found.name);
            sink.report(
                Diagnostic::error(Code::TypeMismatch, class.range, message).with_help(help),
            );
            return None;
        }
        *index = Some(self.ranges.len() as u32);
        self.ranges.push(name.range);
        self.snapshot.objects.push(Instance {
            name: name.text.clone(),
            class: found.id,
            values: Vec::new(),
        });
        sink.refer(name.range, Symbol::Local(name.range));
        *index
    }

    /// Gives a property a value, in which the objects' names are variables.
    pub fn set(&mut self, object: u32, name: &Text, value: &Expression, sink: &mut Sink) {
        if let Some(property) = self.settable(object, name, sink) {
            let value = self.check(value, property, sink);
            self.store(object, property, value);
        }
    }

    /// The same for a value that is not yet parsed, which may also be a date or time in ISO 8601.
    pub fn set_text(&mut self, object: u32, name: &Text, value: &Text, sink: &mut Sink) {
        if let Some(property) = self.settable(object, name, sink) {
            let value = check_value(value, &property.declared.ty, sink, |tree, sink| {
                self.check(tree, property, sink)
            });
            self.store(object, property, value);
        }
    }

    /// Puts `to` in that role of `from`.
    pub fn link(&mut self, from: u32, role: PropertyId, to: u32) {
        self.snapshot.links.push((from, role, to));
    }

    /// The variable that an object's name stands for; it fits [`Environment::fallback`].
    pub fn variable(&self, name: &Identifier, sink: &mut Sink) -> Option<Expr> {
        let Some(object) = *self.indices.get(&name.text)? else { return Some(Expr::ERROR) };
        sink.refer(name.range, self.symbol(object));
        Some(Expr::variable(object, name.text.clone(), Type::Object(self.instance(object).class)))
    }

    pub fn instance(&self, object: u32) -> &Instance {
        &self.snapshot.objects[object as usize]
    }

    pub fn symbol(&self, object: u32) -> Symbol {
        Symbol::Local(self.ranges[object as usize])
    }

    pub(super) fn reserve_values(&mut self, object: u32, count: usize) {
        self.snapshot.objects[object as usize].values.reserve_exact(count);
    }

    pub(super) fn classes(&self) -> &'a dyn Classes {
        self.classes
    }

    /// The snapshot, and the range of each object's name.
    pub fn finish(self) -> (Snapshot, Vec<TextRange>) {
        (self.snapshot, self.ranges)
    }

    fn settable(&self, object: u32, name: &Text, sink: &mut Sink) -> Option<&'a Property> {
        let instance = self.instance(object);
        let property = resolve_property(self.classes, instance.class, name, sink)?;
        let (code, fault, help) = if property.is_derived {
            (Code::TypeMismatch, "is derived, so it cannot be set", "Set what it is derived from.")
        } else if instance.values.iter().any(|(id, _)| *id == property.id) {
            (Code::DuplicateMember, "already has a value", "Remove one of the two.")
        } else {
            return Some(property);
        };
        sink.report(
            Diagnostic::error(code, name.range, format!("`{}` {fault}", name.text)).with_help(help),
        );
        None
    }

    fn check(&self, tree: &Expression, property: &Property, sink: &mut Sink) -> Expr {
        let fallback = |name: &Identifier, sink: &mut Sink| self.variable(name, sink);
        let environment = Environment { fallback: Some(&fallback), ..Environment::default() };
        let (ty, classes) = (&property.declared.ty, self.classes);
        match ty {
            // One object may stand for a collection of one.
            Type::Collection(kind, element) if ty.class().is_some() && tree.as_name().is_some() => {
                let only = check_expression(tree, &environment, Some(element), classes, sink);
                let kind =
                    if *kind == CollectionKind::Collection { CollectionKind::Set } else { *kind };
                Expr { kind: ExprKind::Collection(kind, vec![Part::Item(only)]), ty: ty.clone() }
            }
            _ => check_expression(tree, &environment, Some(ty), classes, sink),
        }
    }

    fn store(&mut self, object: u32, property: &Property, value: Expr) {
        if value == Expr::ERROR {
            return;
        }
        let values = match property.is_static {
            true => &mut self.snapshot.statics,
            false => &mut self.snapshot.objects[object as usize].values,
        };
        values.push((property.id, value));
    }
}
