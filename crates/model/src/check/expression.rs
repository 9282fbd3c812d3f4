//! The checker's state, and the walk over an expression.

use oclave_syntax::ocl::{Binding, Expression, ExpressionKind, Identifier};

use super::types::kind_of;
use super::{Environment, common_type, conforms};
use crate::ir::{Classes, Expr, ExprKind, Literal, Type, Variable};
use crate::{Code, Diagnostic, Name, Sink, Symbol, TextRange};

pub(super) struct Checker<'a> {
    pub(super) environment: &'a Environment<'a>,
    pub(super) classes: &'a dyn Classes,
    pub(super) sink: &'a mut Sink,
    /// By slot.
    pub(super) locals: Vec<Local>,
}

pub(super) struct Local {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Declared(TextRange),
    /// An iterator without a variable: its properties need no source.
    Implicit,
    /// Made by the checker, and out of the text's reach.
    Hidden,
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        environment: &'a Environment<'a>,
        classes: &'a dyn Classes,
        sink: &'a mut Sink,
    ) -> Self {
        Self { environment, classes, sink, locals: Vec::new() }
    }

    pub(super) fn mismatch(
        &mut self,
        range: TextRange,
        message: impl Into<String>,
        help: &str,
    ) -> Expr {
        self.sink.report(Diagnostic::error(Code::TypeMismatch, range, message).with_help(help));
        Expr::ERROR
    }

    pub(super) fn show(&self, ty: &Type) -> String {
        format!("`{}`", ty.display(self.classes))
    }

    pub(super) fn expect(&mut self, tree: &Expression, wanted: &Type) -> Expr {
        let checked = self.infer(tree, Some(wanted));
        self.require(checked, wanted, tree.range)
    }

    pub(super) fn require(&mut self, checked: Expr, wanted: &Type, range: TextRange) -> Expr {
        if conforms(&checked.ty, wanted, self.classes) {
            return checked;
        }
        let message = format!("expected {}, found {}", self.show(wanted), self.show(&checked.ty));
        let help = match (&checked.ty, wanted) {
            (Type::Collection(..), Type::Collection(kind, _))
                if kind_of(&checked.ty) != Some(*kind) =>
            {
                &format!("Convert it with `->as{kind:?}()`.")
            }
            (Type::Collection(..), Type::Boolean) => {
                "Test it with `->notEmpty()`, `->forAll(…)` or `->exists(…)`."
            }
            (Type::Collection(..), _) if kind_of(wanted).is_none() => {
                "Pick one element with `->any(…)`."
            }
            (Type::Object(_), Type::Boolean) => "Compare it, as in `… <> null`.",
            (_, Type::Boolean) => "Compare it with a value.",
            (Type::Real, Type::Integer) => "Use `.floor()` or `.round()`, or divide with `div`.",
            (Type::Object(_), Type::Object(_)) if conforms(wanted, &checked.ty, self.classes) => {
                "Cast it with `.oclAsType(…)`."
            }
            _ => "Change the value, or the type that is declared for it.",
        };
        self.mismatch(range, message, help)
    }

    /// `hint` is the type that the context suggests, which gives literals their meaning.
    pub(super) fn infer(&mut self, tree: &Expression, hint: Option<&Type>) -> Expr {
        match &*tree.kind {
            ExpressionKind::Literal(literal) => self.literal(literal, tree.range, hint),
            ExpressionKind::EnumLiteral(name) => self.marked_enum_literal(name, hint),
            ExpressionKind::Feature(feature) => self.feature(feature, hint),
            ExpressionKind::Qualified { source, qualifiers } => self.qualified(source, qualifiers),
            ExpressionKind::Iteration(iteration) => self.written_iteration(iteration),
            ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExpressionKind::Binary { operator, left, right } => {
                self.binary(*operator, [left, right])
            }
            ExpressionKind::If { condition, then, otherwise } => {
                self.conditional([condition, then, otherwise], hint)
            }
            ExpressionKind::Let { bindings, body } => self.bindings(bindings, body, hint),
            ExpressionKind::Collection { kind, element, items } => {
                self.collection_literal(*kind, element.as_ref(), items, hint)
            }
            ExpressionKind::Tuple(parts) => self.tuple(parts, tree.range, hint),
            ExpressionKind::Record { class, parts } => self.record(class, parts),
            ExpressionKind::Type(_) => self.mismatch(
                tree.range,
                "this is a type, not a value",
                "Write `Tuple{name = value}`.",
            ),
            ExpressionKind::Broken(salvaged) => self.skim(salvaged.as_slice()),
        }
    }

    /// Finds the references in what cannot be judged, because of a fault that is already reported.
    pub(super) fn skim<'t>(&mut self, trees: impl IntoIterator<Item = &'t Expression>) -> Expr {
        self.skimmed_types(trees);
        Expr::ERROR
    }

    pub(super) fn skimmed_types<'t>(
        &mut self,
        trees: impl IntoIterator<Item = &'t Expression>,
    ) -> Vec<Type> {
        let reported = self.sink.diagnostics.len();
        let types = trees.into_iter().map(|tree| self.infer(tree, None).ty).collect();
        self.sink.diagnostics.extract_if(reported.., |found| !found.is_probe()).for_each(drop);
        types
    }

    /// Checks two expressions that should be alike, so that each can tell the type of the other.
    pub(super) fn pair(
        &mut self,
        [left, right]: [&Expression; 2],
        hint: Option<&Type>,
    ) -> [Expr; 2] {
        // Of two names that mean nothing alone, the one that is no enum's literal is the slip.
        let is_slip = |name: &Identifier| self.enums_with(&name.text).is_empty();
        if hint.is_none()
            && self.needs_hint(left)
            && !(right.as_name().is_some()
                && self.needs_hint(right)
                && left.as_name().is_some_and(is_slip))
        {
            let right = self.infer(right, None);
            return [self.infer(left, Some(&right.ty)), right];
        }
        let left = self.infer(left, hint);
        let right = self.infer(right, hint.or(Some(&left.ty)));
        [left, right]
    }

    fn needs_hint(&self, tree: &Expression) -> bool {
        match &*tree.kind {
            ExpressionKind::Literal(_) | ExpressionKind::EnumLiteral(_) => true,
            _ => tree.as_name().is_some_and(|name| !self.is_value_name(&name.text)),
        }
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: [&Expression; 3],
        hint: Option<&Type>,
    ) -> Expr {
        let condition = self.expect(condition, &Type::Boolean);
        let [then, otherwise] = self.pair([then, otherwise], hint);
        let ty = common_type(&then.ty, &otherwise.ty, self.classes);
        Expr { kind: ExprKind::If(Box::new([condition, then, otherwise])), ty }
    }

    fn bindings(&mut self, bindings: &[Binding], body: &Expression, hint: Option<&Type>) -> Expr {
        let Some((binding, rest)) = bindings.split_first() else { return self.infer(body, hint) };
        let (value, ty) = self.bound_value(binding, None);
        self.declare(&binding.name, ty);
        let body = self.bindings(rest, body, hint);
        self.close_let(value, body)
    }

    /// The value, and the type that its name has.
    pub(super) fn bound_value(&mut self, binding: &Binding, hint: Option<&Type>) -> (Expr, Type) {
        let Some(written) = &binding.type_name else {
            let value = self.infer(&binding.value, hint);
            let ty = value.ty.clone();
            return (value, ty);
        };
        let declared = self.resolve_type(written);
        let value = self.infer(&binding.value, Some(&declared));
        let ty = if conforms(&value.ty, &declared, self.classes) {
            declared
        } else {
            self.known_type(written, &value.ty)
        };
        (self.require(value, &ty, binding.value.range), ty)
    }

    pub(super) fn declare(&mut self, name: &Identifier, ty: Type) {
        self.sink.refer(name.range, Symbol::Local(name.range));
        self.locals.push(Local {
            name: name.text.clone(),
            ty,
            origin: Origin::Declared(name.range),
        });
    }

    /// Binds a local that the text does not name, under a name that hides nothing when printed.
    pub(super) fn invent(&mut self, ty: Type, origin: Origin) -> Expr {
        let class_name = ty.class().map_or("each", |class| &self.classes.class(class).name);
        let initial = class_name
            .chars()
            .next()
            .filter(char::is_ascii_alphabetic)
            .unwrap_or('e')
            .to_ascii_lowercase();
        let mut name: Name = std::iter::once(initial).collect();
        let mut number = self.locals.len();
        while self.is_value_name(&name) || self.locals.iter().any(|local| local.name == name) {
            number += 1;
            name = format!("{initial}{number}").into();
        }
        self.locals.push(Local { name, ty, origin });
        self.local(self.locals.len() - 1)
    }

    pub(super) fn local(&self, slot: usize) -> Expr {
        let Local { name, ty, .. } = &self.locals[slot];
        Expr {
            kind: ExprKind::Local(Variable { slot: slot as u32, name: name.clone() }),
            ty: ty.clone(),
        }
    }

    /// Ends the innermost local's scope, and gives its name.
    pub(super) fn close(&mut self) -> Name {
        self.locals.pop().map(|local| local.name).unwrap_or_default()
    }

    pub(super) fn close_let(&mut self, value: Expr, body: Expr) -> Expr {
        let ty = body.ty.clone();
        Expr {
            kind: ExprKind::Let {
                name: self.close(),
                value: Box::new(value),
                body: Box::new(body),
            },
            ty,
        }
    }
}

pub(super) const NULL: Expr = Expr { kind: ExprKind::Literal(Literal::Null), ty: Type::Void };
