//! Finds the terms of a postcondition, and what each makes active.

use super::Promise;
use super::shapes::{
    conjuncts, is_literal, is_read_earlier, key, key_read_by, mentions, object_of, same_path,
    uses_local,
};
use super::step::{Cause, Change, Scope, Step, settle};
use crate::Name;
use crate::check::conforms;
use crate::check::literals::nothing;
use crate::ir::{
    Builtin, ClassId, Classes, Expr, ExprKind, Iteration, Place, Type, TypeOperation, Variable,
};

/// Whether an item of `modifies:` names stored properties.
pub(super) fn can_change(item: &Expr, classes: &dyn Classes) -> bool {
    match &item.kind {
        ExprKind::Iterate { iteration: Iteration::Collect, body, .. } => can_change(body, classes),
        ExprKind::Property { property, at_pre: false, .. } => {
            !classes.property(*property).is_derived && !classes.property(*property).is_read_only
        }
        _ => false,
    }
}

pub(super) struct Reader<'a> {
    promise: &'a Promise<'a>,
    classes: &'a dyn Classes,
    steps: Vec<Step>,
    /// The scopes since the innermost creation.
    scopes: Vec<Scope>,
    /// The number of locals in scope.
    depth: u32,
    clause: usize,
    /// Objects that the operation creates. All their properties may take values.
    new_objects: Vec<Expr>,
    /// Inside a plain `exists`, whose terms describe the new object and change nothing else.
    only_new_objects: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn read(promise: &'a Promise<'a>, classes: &'a dyn Classes) -> Vec<Step> {
        let (steps, scopes, new_objects) = Default::default();
        let mut reader = Reader {
            promise,
            classes,
            steps,
            scopes,
            depth: 0,
            clause: 0,
            new_objects,
            only_new_objects: false,
        };
        for (postcondition, _) in promise.postconditions {
            postcondition.walk(&mut |part| {
                if let ExprKind::Builtin(Builtin::IsNew, operand) = &part.kind
                    && key_read_by(&operand[0]).is_some()
                {
                    reader.new_objects.push(operand[0].clone());
                }
            });
        }
        for (clause, (postcondition, _)) in promise.postconditions.iter().enumerate() {
            reader.clause = clause;
            reader.term(postcondition, true);
        }
        promise.modifies.into_iter().flatten().for_each(|item| reader.activate(item, Cause::Other));
        if let Some(result) = reader.result() {
            reader.push(result, Change::Choose(Cause::Other));
        }
        reader.steps
    }

    fn result(&self) -> Option<Place> {
        let operation = self.promise.operation;
        let variable =
            Variable { slot: operation.parameters.len() as u32 + 1, name: "result".into() };
        operation
            .result
            .clone()
            .filter(|_| !self.promise.has_body)
            .map(|declared| Place::Variable(variable, declared))
    }

    /// The place that the expression reads, if the operation may change it.
    fn place(&self, expr: &Expr) -> Option<Place> {
        let Some(id) = key_read_by(expr)? else {
            return self.result().filter(|_| !self.only_new_objects);
        };
        let ExprKind::Property { source, .. } = &expr.kind else { return None };
        let property = self.classes.property(id);
        let is_stored = !property.is_derived;
        let place = Place::Property { object: source.as_deref().cloned(), property: id };
        // A data type's attribute is a part of the property that holds the value.
        if self.classes.class(id.class).kind == crate::ir::ClassKind::DataType {
            let is_held = matches!(self.place(source.as_deref()?)?, Place::Property { .. });
            return (is_stored && is_held).then_some(place);
        }
        let is_new = self.is_new(source.as_deref());
        let may_change = !self.only_new_objects
            && !property.is_read_only
            && self.is_listed(&place).unwrap_or(true);
        (is_stored && !self.promise.operation.is_query && (is_new || may_change)).then_some(place)
    }

    /// Whether `modifies:` lists the place, if there is such a clause. Where either names a whole
    /// collection's property, the objects cannot be told apart here.
    fn is_listed(&self, place: &Place) -> Option<bool> {
        let lists = |mut item: &Expr| {
            while let ExprKind::Iterate { body, .. } = &item.kind {
                item = body;
            }
            let ExprKind::Property { source, property, .. } = &item.kind else { return false };
            let is_of_many =
                source.as_ref().is_some_and(|source| matches!(source.kind, ExprKind::Local(_)));
            key(place) == Some(*property)
                && (is_of_many
                    || uses_local(place)
                    || same_path(source.as_deref(), object_of(place)))
        };
        Some(self.promise.modifies?.iter().any(lists))
    }

    fn is_new(&self, object: Option<&Expr>) -> bool {
        self.new_objects.iter().any(|new| same_path(Some(new), object))
    }

    fn push(&mut self, place: Place, change: Change) {
        self.steps.push(Step {
            scopes: self.scopes.clone(),
            place: Some(place),
            change,
            clause: self.clause,
        });
    }

    fn within(&mut self, scope: Scope, read: impl FnOnce(&mut Self)) {
        let binds = u32::from(!matches!(scope, Scope::If(..)));
        self.scopes.push(scope);
        self.depth += binds;
        read(self);
        self.depth -= binds;
        self.scopes.pop();
    }

    /// Reads a term that must have the value `holds`.
    fn term(&mut self, term: &Expr, holds: bool) {
        match (&term.kind, holds) {
            (ExprKind::Builtin(Builtin::Not, operand), _) => self.term(&operand[0], !holds),
            (ExprKind::Builtin(Builtin::And, operands), true) => {
                operands.iter().for_each(|it| self.term(it, true))
            }
            (ExprKind::Builtin(Builtin::Implies, operands), true) => {
                self.within(Scope::condition(&operands[0], true), |reader| {
                    reader.term(&operands[1], true)
                });
            }
            (ExprKind::If(parts), true) => {
                self.within(Scope::condition(&parts[0], true), |reader| {
                    reader.term(&parts[1], true)
                });
                self.within(Scope::condition(&parts[0], false), |reader| {
                    reader.term(&parts[2], true)
                });
            }
            (ExprKind::Let { name, value, body }, true) => {
                self.within(Scope::Let(name.clone(), (**value).clone()), |reader| {
                    reader.term(body, true)
                });
            }
            (ExprKind::Iterate { iteration: Iteration::ForAll, source, element, body }, true) => {
                self.within(Scope::ForEach(element.clone(), (**source).clone()), |reader| {
                    reader.term(body, true)
                });
            }
            (
                ExprKind::Iterate {
                    iteration: Iteration::Exists | Iteration::One,
                    source,
                    element,
                    body,
                },
                true,
            ) if self.create_member(source, element, body) => {}
            _ => {
                self.simple_term(term, holds);
                self.activate_those_read_twice(term, term);
            }
        }
    }

    fn simple_term(&mut self, term: &Expr, holds: bool) {
        use Builtin::{
            Equal, Greater, GreaterOrEqual, IsEmpty, IsNew, IsUndefined, Less, LessOrEqual,
            NotEmpty, NotEqual,
        };
        let ExprKind::Builtin(builtin, operands) = &term.kind else {
            return self.equate(term, &Expr::boolean(holds));
        };
        match (builtin, holds, &operands[..]) {
            (Equal, true, [left, right]) | (NotEqual, false, [left, right]) => {
                self.equation(left, right, term)
            }
            (
                Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual,
                _,
                [left, right],
            ) => {
                self.activate(if is_literal(left) { right } else { left }, Cause::Inequality);
            }
            (IsEmpty | IsUndefined, true, [source]) | (NotEmpty, false, [source]) => {
                let single = if let ExprKind::Builtin(Builtin::OclAsSet, single) = &source.kind {
                    &single[0]
                } else {
                    source
                };
                self.equate(single, &nothing(&single.ty));
            }
            (IsUndefined, false, [source]) => self.activate(source, Cause::Inequality),
            (Builtin::Includes, true, [source, item])
                if self.is_new(Some(item))
                    && let Some(place) = self.place(source) =>
            {
                self.push(place, Change::Add(item.clone()));
            }
            (Builtin::Includes | Builtin::Excludes, _, [source, _]) => {
                self.activate(source, Cause::Membership)
            }
            (IsNew, true, [source]) => self.create_in(source),
            _ => self.activate(term, Cause::Other),
        }
    }

    fn equation(&mut self, left: &Expr, right: &Expr, term: &Expr) {
        let is_result = |expr: &Expr| key_read_by(expr) == Some(None);
        let right_is_active = is_literal(left)
            || is_result(right)
            || is_read_earlier(right, term)
            || self.place(right).is_some_and(|place| self.is_listed(&place) == Some(true));
        if is_result(right) || right_is_active && self.place(left).is_none() {
            self.equate(right, left);
            self.activate(left, Cause::Other);
        } else {
            self.equate(left, right);
        }
    }

    /// An equation fixes its target, unless the value depends on the target or may not fit it.
    fn equate(&mut self, target: &Expr, value: &Expr) {
        let is_circular = mentions(value, |part| {
            key_read_by(part).is_some()
                && same_path(Some(part), Some(target))
                && !self.is_part_of_earlier_value(part)
        });
        match self.place(target) {
            Some(place) if !is_circular && conforms(&value.ty, &target.ty, self.classes) => {
                self.push(place, Change::Set(value.clone()));
            }
            _ => self.activate(target, Cause::Other),
        }
    }

    /// In `fee@pre.cents` both steps are earlier if `fee` is a value, but only the first if it is an object.
    fn is_part_of_earlier_value(&self, expr: &Expr) -> bool {
        let ExprKind::Property { source: Some(source), property, .. } = &expr.kind else {
            return false;
        };
        self.classes.class(property.class).kind == crate::ir::ClassKind::DataType
            && (matches!(source.kind, ExprKind::Property { at_pre: true, .. })
                || self.is_part_of_earlier_value(source))
    }

    /// Leaves open the property that the expression is, or that its collection operations start from.
    fn activate(&mut self, expr: &Expr, cause: Cause) {
        if let Some(place) = self.place(expr) {
            let cause = if self.is_new(object_of(&place)) { Cause::Other } else { cause };
            return self.push(place, Change::Choose(cause));
        }
        match &expr.kind {
            ExprKind::Iterate { iteration: Iteration::Collect, source, element, body }
                if key_read_by(body).is_some() =>
            {
                self.within(Scope::ForEach(element.clone(), (**source).clone()), |reader| {
                    reader.activate(body, cause)
                });
            }
            ExprKind::Iterate { source, .. } | ExprKind::Fold { source, .. } => {
                self.activate(source, cause)
            }
            ExprKind::Builtin(builtin, operands)
                if *builtin == Builtin::OclAsSet
                    || matches!(operands[0].ty, Type::Collection(..)) =>
            {
                self.activate(&operands[0], cause);
            }
            _ => {}
        }
    }

    /// A navigation that the term has both with and without `@pre` is active.
    fn activate_those_read_twice(&mut self, part: &Expr, term: &Expr) {
        match &part.kind {
            ExprKind::Property { .. } if is_read_earlier(part, term) => {
                self.activate(part, Cause::Other)
            }
            ExprKind::Property { .. } | ExprKind::Fold { .. } => {}
            ExprKind::Iterate { source: first, element: name, body, .. }
            | ExprKind::Let { value: first, name, body } => {
                let is_navigation =
                    matches!(part.kind, ExprKind::Iterate { iteration: Iteration::Collect, .. });
                if !is_navigation {
                    self.activate_those_read_twice(first, term);
                }
                let bind = if matches!(part.kind, ExprKind::Let { .. }) {
                    Scope::Let
                } else {
                    Scope::ForEach
                };
                self.within(bind(name.clone(), (**first).clone()), |reader| {
                    reader.activate_those_read_twice(body, term)
                });
            }
            _ => part.for_each_child(|child| self.activate_those_read_twice(child, term)),
        }
    }

    /// The class of a new object: its declared one, or the one that a type test asks for.
    fn class_to_create(&self, object: &Expr, terms: &[&Expr]) -> Option<ClassId> {
        let tested = terms.iter().find_map(|term| match &term.kind {
            ExprKind::TypeOperation(
                TypeOperation::IsTypeOf | TypeOperation::IsKindOf,
                source,
                ty,
            ) => ty.class().filter(|_| same_path(Some(source), Some(object))),
            _ => None,
        });
        let class = self.classes.class(tested.or(object.ty.class())?);
        (class.is_instantiable() && class.kind != crate::ir::ClassKind::DataType)
            .then_some(class.id)
    }

    fn local(&self, name: &Name, ty: &Type) -> Expr {
        Expr {
            kind: ExprKind::Local(Variable { slot: self.depth, name: name.clone() }),
            ty: ty.clone(),
        }
    }

    /// `target.oclIsNew()`
    fn create_in(&mut self, target: &Expr) {
        let mut terms = Vec::new();
        self.promise
            .postconditions
            .iter()
            .for_each(|(postcondition, _)| conjuncts(postcondition, &mut terms));
        let place = self.place(target).filter(|_| !target.binds_locals());
        let (Some(place), Some(class)) = (place, self.class_to_create(target, &terms)) else {
            return self.activate(target, Cause::Other);
        };
        let name = Name::new_static("created");
        let change = Change::Set(self.local(&name, &Type::Object(class)));
        let steps = vec![Step {
            scopes: Vec::new(),
            place: Some(place.clone()),
            change,
            clause: self.clause,
        }];
        self.push(place, Change::Create { class, name, steps, is_explicit: true });
    }

    /// `source->exists(name | body)`. Returns whether that calls for a new object.
    fn create_member(&mut self, source: &Expr, name: &Name, body: &Expr) -> bool {
        let object = self.local(name, source.ty.element());
        let is_object = |expr: &Expr| same_path(Some(expr), Some(&object));
        let mut terms = Vec::new();
        conjuncts(body, &mut terms);
        let says = |builtin: Builtin| {
            terms.iter().any(|term| matches!(&term.kind, ExprKind::Builtin(own, operands) if *own == builtin && operands.iter().any(is_object)))
        };
        let is_explicit = says(Builtin::IsNew);
        let place = self.place(source).filter(|_| !source.binds_locals());
        let is_called_for = !says(Builtin::Equal)
            && !self.promise.operation.is_query
            && (is_explicit || place.is_some());
        let Some(class) = self.class_to_create(&object, &terms).filter(|_| is_called_for) else {
            return false;
        };

        let outer = (
            std::mem::take(&mut self.steps),
            std::mem::take(&mut self.scopes),
            self.only_new_objects,
        );
        place.iter().for_each(|place| self.push(place.clone(), Change::Add(object.clone())));
        self.only_new_objects |= !is_explicit;
        self.new_objects.push(object);
        self.depth += 1;
        self.term(body, true);
        self.depth -= 1;
        self.new_objects.pop();
        let steps = settle(std::mem::take(&mut self.steps));
        (self.steps, self.scopes, self.only_new_objects) = outer;

        let change = Change::Create { class, name: name.clone(), steps, is_explicit };
        self.steps.push(Step { scopes: self.scopes.clone(), place, change, clause: self.clause });
        true
    }
}
