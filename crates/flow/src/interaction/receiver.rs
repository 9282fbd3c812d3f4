//! Which object a lifeline is, and how a sender reaches it.

use oclave_model::ir::{
    Builtin, ClassId, Classes, CollectionKind, Declared, Expr, ExprKind, Iteration, Literal,
    Multiplicity, Type, TypeOperation, Variable,
};
use oclave_model::{Code, Diagnostic, Name, Symbol, TextRange, resolve_class};
use oclave_syntax::ocl::Identifier;

use super::Lowering;
use super::cast::Who;
use super::cursor::{Cursor, Known};
use super::script::Send;
use crate::{Blame, Condition, Context, Node};

pub(super) enum Reach {
    /// The lifeline's variable holds the object once the condition is met.
    Object(Variable, Option<Condition>),
    /// The lifeline stands for every element of this collection.
    Each(Expr),
}

impl Lowering<'_> {
    /// Finds the object under test: the receiver of the first message, or its sender if that is no outsider.
    pub(super) fn introduce(
        &mut self,
        cursor: &mut Cursor,
        context: Context,
        first: Option<&Send>,
    ) {
        for lifeline in self.cast.lifelines.iter().filter(|lifeline| !lifeline.is_outside) {
            let named =
                || self.source.classes.class_named(&lifeline.name.text).map(|_| &lifeline.name);
            if let Some(class) = lifeline.class.as_ref().or_else(named) {
                resolve_class(self.source.classes, class, &mut self.builder.sink);
            }
        }
        for who in (0..self.cast.lifelines.len()).map(Who) {
            let namesake = self.class_of(who).filter(|_| self.cast[who].class.is_none());
            let lifeline = Symbol::Local(self.cast[who].name.range);
            self.builder.sink.ties.extend(namesake.map(|class| [lifeline, Symbol::Class(class)]));
        }
        let is_inside = |who: Who| {
            !self.cast[who].is_outside
                && self.class_of(who).is_some_and(|it| self.are_related(it, context.class))
        };
        self.subject = match first {
            Some(send) if is_inside(send.from) => send.from,
            Some(send) => {
                self.driver = Some(send.from);
                send.to
            }
            None => Who::EDGE,
        };
        let drawn = self.class_of(self.subject);
        let class = drawn
            .filter(|&drawn| self.source.classes.is_subclass(drawn, context.class))
            .unwrap_or(context.class);
        let name = Some(self.cast[self.subject].name.text.clone()).filter(|name| !name.is_empty());
        let object = self.builder.variable(
            name.unwrap_or(Name::new_static("self")),
            Declared::plain(Type::Object(class)),
        );
        self.objects.insert(self.subject, object);
        cursor.bound.insert(self.subject, true);

        let Some(first) = first else { return };
        if drawn.is_some_and(|drawn| !self.are_related(drawn, context.class)) {
            let class = &self.source.classes.class(context.class).name;
            let message =
                format!("the first message must go to a `{class}`, the diagram's context");
            let found = Diagnostic::error(Code::TypeMismatch, first.range, message);
            self.report(found.with_help("Change the receiver, or the `'@context` line."));
        } else if self.subject == first.from {
            self.enter_unseen(cursor, context, first);
        }
    }

    fn are_related(&self, one: ClassId, other: ClassId) -> bool {
        self.source.classes.is_subclass(one, other) || self.source.classes.is_subclass(other, one)
    }

    /// The class that the lifeline states, or is named after.
    pub(super) fn class_of(&self, who: Who) -> Option<ClassId> {
        let (lifeline, classes) = (&self.cast[who], self.source.classes);
        if lifeline.is_outside {
            return None;
        }
        let class = match &lifeline.class {
            Some(class) => classes.class_named(&class.text),
            None => classes.class_named(&lifeline.name.text).or_else(|| {
                let mut letters = lifeline.name.text.chars();
                classes
                    .class_named(&letters.next()?.to_uppercase().chain(letters).collect::<String>())
            }),
        };
        class.map(|class| class.id)
    }

    pub(super) fn object_of(&mut self, who: Who) -> Option<Variable> {
        match self.objects.get(&who) {
            Some(object) => Some(object.clone()),
            None if self.is_outside(who) => None,
            None => self.class_of(who).map(|class| self.object_in(who, class)),
        }
    }

    pub(super) fn object_in(&mut self, who: Who, class: ClassId) -> Variable {
        let declared = Declared {
            multiplicity: Multiplicity::OPTIONAL,
            ..Declared::plain(Type::Object(class))
        };
        let lifeline = &self.cast[who];
        let object = self
            .objects
            .entry(who)
            .or_insert_with(|| self.builder.variable(lifeline.name.text.clone(), declared));
        self.symbols.insert(object.slot, Symbol::Local(lifeline.name.range));
        object.clone()
    }

    /// From here on the lifeline has its object, which `knower` can call by the lifeline's name.
    pub(super) fn bind(&mut self, cursor: &mut Cursor, who: Who, object: &Variable, knower: Who) {
        cursor.bound.insert(who, true);
        let name = &self.cast[who].name.text;
        let class = self.objects.get(&knower).and_then(|it| self.builder.read(it).ty.class());
        if class.is_none_or(|class| self.source.classes.property_named(class, name).is_none()) {
            let known = cursor.known.entry((knower, name.clone())).or_insert(Known::Except(None));
            if matches!(known, Known::Except(_)) {
                *known = Known::Always(object.clone());
            }
        }
    }

    /// Lets an expression name a lifeline that its reader can reach but has sent nothing to.
    pub(super) fn look_for_lifeline(
        &mut self,
        cursor: &mut Cursor,
        reader: Who,
        name: &Identifier,
    ) {
        if cursor.known.contains_key(&(reader, name.text.clone())) || self.is_outside(reader) {
            return;
        }
        let named =
            self.cast.lifelines.iter().position(|it| it.name.text == name.text && !it.is_outside);
        let Some(who) = named.map(Who) else { return };
        if let Some(Reach::Object(object, condition)) = self.try_reach(cursor, reader, who) {
            cursor.at = self
                .builder
                .then(cursor.at, Node { conditions: Vec::from_iter(condition), ..Node::default() });
            self.bind(cursor, who, &object, reader);
        }
    }

    /// `None` only if the receiver has no class, which is reported.
    pub(super) fn reach(
        &mut self,
        cursor: &mut Cursor,
        from: Who,
        to: Who,
        range: TextRange,
    ) -> Option<Reach> {
        if let Some(reach) = self.try_reach(cursor, from, to) {
            return Some(reach);
        }
        let [sender, receiver] = [from, to].map(|who| self.cast[who].name.text.clone());
        let Some(object) = self.object_of(to) else {
            if self.cast[to].class.is_none() && !self.excused.contains(&to) {
                let found = Diagnostic::error(
                    Code::UnknownName,
                    self.cast[to].name.range,
                    format!("`{receiver}` has no class"),
                );
                self.report(found.with_help(format!(
                    "Declare it as `participant \"{receiver} : Class\" as {receiver}`."
                )));
            }
            self.excuse(cursor, to);
            return None;
        };
        if self.objects.contains_key(&from) && !self.excused.contains(&from) {
            let found = match cursor.known.get(&(from, receiver.clone())) {
                Some(Known::Except(branch)) => {
                    let path = branch.map(|branch| format!("the path where {}", self.builder.vag().element(branch).label));
                    let message = format!("`{sender}` does not know `{receiver}` on {}", path.as_deref().unwrap_or("every path"));
                    Diagnostic::error(Code::DataflowGap, range, message).with_help("Give it the object on that path too.")
                }
                _ => Diagnostic::error(Code::MissingLink, range, format!("`{sender}` has no way to reach `{receiver}`"))
                    .with_help("Add an association that the sender can navigate, or pass it the object as an argument."),
            };
            self.report(found);
        }
        Some(Reach::Object(object, None))
    }

    fn try_reach(&mut self, cursor: &Cursor, from: Who, to: Who) -> Option<Reach> {
        if from == to {
            return Some(Reach::Object(self.object_of(to)?, None));
        }
        let this = self.object_of(from).map(|object| self.builder.read(&object))?;
        let (classes, name) = (self.source.classes, self.cast[to].name.text.clone());
        let own = self.objects.get(&to).cloned();
        let known = match cursor.known.get(&(from, name.clone())) {
            Some(Known::Always(variable)) => Some(variable),
            _ => None,
        };
        let is_navigable = |property: &&oclave_model::ir::Property| {
            !property.is_static && property.role.as_ref().is_none_or(|role| role.is_navigable)
        };
        let variable = known
            .filter(|&known| Some(known) != own.as_ref())
            .map(|variable| self.builder.read(variable));
        let role =
            || {
                Some(this.clone().navigate(
                    classes.property_named(this.ty.class()?, &name).filter(is_navigable)?,
                ))
            };
        let drawn = self.class_of(to);
        let fits = |value: &Expr| {
            value
                .ty
                .class()
                .is_some_and(|class| drawn.is_none_or(|drawn| self.are_related(class, drawn)))
        };
        if variable.as_ref().is_some_and(|variable| variable.ty == Type::Error) {
            return Some(Reach::Object(self.object_of(to)?, None));
        }
        if let Some(value) = variable.filter(fits).or_else(|| role().filter(fits)) {
            let namesake = match &value.kind {
                ExprKind::Property { property, .. } => Some(Symbol::Property(*property)),
                _ => known.and_then(|known| self.symbols.get(&known.slot).copied()),
            };
            let lifeline = Symbol::Local(self.cast[to].name.range);
            self.builder.sink.ties.extend(namesake.map(|namesake| [lifeline, namesake]));
            return self.reach_named(cursor, (from, to), value);
        }

        let class = own.as_ref().and_then(|own| self.builder.read(own).ty.class()).or(drawn)?;
        let fits =
            |value: &Expr| value.ty.class().is_some_and(|other| self.are_related(other, class));
        let properties = classes.all_properties(this.ty.class()?).into_iter().filter(is_navigable);
        let mut ways: Vec<_> =
            properties.map(|property| this.clone().navigate(property)).filter(fits).collect();
        if ways.is_empty() || self.creations.contains(&(from, to)) && known.is_some() {
            let mut variables: Vec<_> = (cursor.known.iter())
                .filter_map(|((who, _), known)| match known {
                    Known::Always(variable) if *who == from => Some(variable),
                    _ => None,
                })
                .collect();
            variables.sort_by_key(|variable| variable.slot);
            variables.retain(|&variable| known.is_none_or(|known| known == variable));
            ways = variables
                .into_iter()
                .map(|variable| self.builder.read(variable))
                .filter(fits)
                .collect();
        }
        let object = self.object_in(to, class);
        let condition = self.link(cursor, (from, to), &object, ways)?;
        Some(Reach::Object(object, Some(condition)))
    }

    /// The lifeline is named like a variable or a role, and so is that object.
    fn reach_named(
        &mut self,
        cursor: &Cursor,
        (from, to): (Who, Who),
        value: Expr,
    ) -> Option<Reach> {
        let class = self.class_of(to).or(value.ty.class())?;
        let object = self.object_in(to, class);
        if matches!(value.ty, Type::Collection(..)) {
            return Some(Reach::Each(narrowed(value, class, self.source.classes)));
        }
        let is_role = matches!(value.kind, ExprKind::Property { .. });
        if to == self.subject || is_role && cursor.bound.get(&to) == Some(&true) {
            let condition = self.link(cursor, (from, to), &object, vec![value])?;
            return Some(Reach::Object(object, Some(condition)));
        }
        let held = self.builder.read(&object);
        let is_narrower = !self.source.classes.is_subclass(value.ty.class()?, class);
        let (test, blame) = match is_narrower {
            true => {
                (type_operation(TypeOperation::IsKindOf, held, class, Type::Boolean), Blame::Test)
            }
            false => (exists(held), Blame::MissingLink),
        };
        let words = self.link_words((from, to), is_role);
        Some(Reach::Object(
            object.clone(),
            Some(Condition { words, binding: Some((object, value)), test, blame }),
        ))
    }

    /// The lifeline is the one object of its class that `ways` lead to.
    fn link(
        &self,
        cursor: &Cursor,
        ends: (Who, Who),
        object: &Variable,
        ways: Vec<Expr>,
    ) -> Option<Condition> {
        let (held, classes) = (self.builder.read(object), self.source.classes);
        let class = held.ty.class()?;
        let words = self.link_words(ends, !matches!(ways.first()?.kind, ExprKind::Variable(_)));
        let (found, is_linked, is_alone) = match &ways[..] {
            [way @ Expr { ty: Type::Object(other), .. }] if classes.is_subclass(*other, class) => {
                let is_same = Expr::test(Builtin::Equal, [way.clone(), held.clone()]);
                (way.clone(), Expr::test(Builtin::And, [exists(held.clone()), is_same]), None)
            }
            _ => {
                let sets = ways.into_iter().map(|way| narrowed(as_set(way), class, classes));
                let set_type = Type::Collection(CollectionKind::Set, held.ty.clone().into());
                let all = sets.reduce(|one, other| {
                    Expr::builtin(Builtin::Union, [one, other], set_type.clone())
                })?;
                let size = Expr::builtin(Builtin::Size, [all.clone()], Type::Integer);
                let (source, body) = (Box::new(all.clone()), Box::new(Expr::boolean(true)));
                let any = ExprKind::Iterate {
                    iteration: Iteration::Any,
                    source,
                    element: object.name.clone(),
                    body,
                };
                let is_alone = Expr::test(Builtin::Equal, [size, Expr::integer(1)]);
                (
                    Expr { kind: any, ty: held.ty.clone() },
                    Expr::test(Builtin::Includes, [all, held.clone()]),
                    Some(is_alone),
                )
            }
        };
        let (value, test) = match cursor.bound.get(&ends.1) {
            Some(true) => (None, is_linked),
            bound => {
                let found = match is_alone {
                    Some(is_alone) => {
                        conditional(is_alone, found, Expr::literal(Literal::Null, Type::Void))
                    }
                    None => found,
                };
                let is_unbound = Expr::test(Builtin::IsUndefined, [held.clone()]);
                (
                    Some(if bound.is_some() {
                        conditional(is_unbound, found, held)
                    } else {
                        found
                    }),
                    is_linked,
                )
            }
        };
        Some(Condition {
            words,
            binding: value.map(|value| (object.clone(), value)),
            test,
            blame: Blame::Test,
        })
    }

    fn link_words(&self, (from, to): (Who, Who), is_linked: bool) -> Name {
        let [sender, receiver] = [from, to].map(|who| &self.cast[who].name.text);
        match is_linked {
            true => format!("{receiver} exists and is linked to {sender}").into(),
            false => format!("{receiver} exists").into(),
        }
    }
}

fn exists(object: Expr) -> Expr {
    Expr::test(Builtin::Not, [Expr::test(Builtin::IsUndefined, [object])])
}

fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr { ty: then.ty.clone(), kind: ExprKind::If(Box::new([condition, then, otherwise])) }
}

fn type_operation(operation: TypeOperation, source: Expr, class: ClassId, ty: Type) -> Expr {
    Expr { kind: ExprKind::TypeOperation(operation, Box::new(source), Type::Object(class)), ty }
}

fn as_set(value: Expr) -> Expr {
    let builtin = match value.ty {
        Type::Collection(CollectionKind::Set, _) => return value,
        Type::Collection(..) => Builtin::AsSet,
        _ => Builtin::OclAsSet,
    };
    let ty = Type::Collection(CollectionKind::Set, value.ty.element().clone().into());
    Expr::builtin(builtin, [value], ty)
}

/// The elements that are instances of `class`.
fn narrowed(items: Expr, class: ClassId, classes: &dyn Classes) -> Expr {
    match (&items.ty, items.ty.class()) {
        (&Type::Collection(kind, _), Some(own)) if !classes.is_subclass(own, class) => {
            type_operation(
                TypeOperation::SelectByKind,
                items,
                class,
                Type::Collection(kind, Type::Object(class).into()),
            )
        }
        _ => items,
    }
}
