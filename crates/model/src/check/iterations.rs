//! Iterators, written and implied.

use oclave_syntax::ocl::{self, Binding, Declaration, Expression, Feature, Identifier};

use super::expression::{NULL, Origin};
use super::operators::{is_ordered, is_vacant};
use super::types::{collection, innermost, kind_of};
use super::{Checker, conforms};
use crate::ir::{Builtin, CollectionKind, Expr, ExprKind, Iteration, Type};
use crate::{Name, TextRange};

/// For suggestions.
pub(super) const NAMES: &str = "forAll exists one any isUnique select reject collect collectNested sortedBy closure \
    iterate selectByKind selectByType";

fn iteration_named(name: &str) -> Option<Iteration> {
    Some(match name {
        "forAll" => Iteration::ForAll,
        "exists" => Iteration::Exists,
        "one" => Iteration::One,
        "any" => Iteration::Any,
        "isUnique" => Iteration::IsUnique,
        "select" => Iteration::Select,
        "reject" => Iteration::Reject,
        "collect" => Iteration::Collect,
        "collectNested" => Iteration::CollectNested,
        "sortedBy" => Iteration::SortedBy,
        "closure" => Iteration::Closure,
        _ => return None,
    })
}

pub(super) fn is_iterator(name: &str) -> bool {
    iteration_named(name).is_some()
}

fn result_type(iteration: Iteration, source: &Type, body: &Type) -> Type {
    use CollectionKind::{Bag, Collection, OrderedSet, Sequence, Set};
    let kind = kind_of(source).unwrap_or(Collection);
    let collected = match kind {
        Collection => Collection,
        Set | Bag => Bag,
        OrderedSet | Sequence => Sequence,
    };
    let element = || source.element().clone();
    match iteration {
        Iteration::ForAll | Iteration::Exists | Iteration::One | Iteration::IsUnique => {
            Type::Boolean
        }
        Iteration::Any => element(),
        Iteration::Select | Iteration::Reject => source.clone(),
        Iteration::Collect => collection(collected, innermost(body).clone()),
        Iteration::CollectNested => collection(collected, body.clone()),
        Iteration::SortedBy => {
            collection(if kind.is_unique() { OrderedSet } else { Sequence }, element())
        }
        Iteration::Closure => {
            collection(if kind.is_ordered() { OrderedSet } else { Set }, element())
        }
    }
}

impl Checker<'_> {
    pub(super) fn written_iteration(&mut self, written: &ocl::Iteration) -> Expr {
        let ocl::Iteration { name, variables, accumulator, body, .. } = written;
        let source = self.arrow_source(&written.source);
        match (name.text == "iterate", accumulator) {
            (false, None) => self.iteration(source, name, variables, body),
            (true, Some(accumulator)) => self.fold(source, variables, accumulator, body),
            _ => {
                let help = "Write `->iterate(x; total : Integer = 0 | total + x)`.";
                self.mismatch(
                    name.range,
                    "`iterate` has an accumulator, and no other iterator has one",
                    help,
                )
            }
        }
    }

    pub(super) fn iteration(
        &mut self,
        source: Expr,
        name: &Identifier,
        variables: &[Declaration],
        body: &Expression,
    ) -> Expr {
        let Some(iteration) = iteration_named(&name.text) else {
            let message = format!("there is no iterator `{}`", name.text);
            return self.unknown(
                name,
                message,
                NAMES.split(' ').map(Name::new),
                "Use one such as `select` or `forAll`.",
            );
        };
        if variables.len() > 1 && !matches!(iteration, Iteration::ForAll | Iteration::Exists) {
            let message = format!("`{}` takes one variable", name.text);
            return self.mismatch(
                variables[1].name.range,
                message,
                "Only `forAll`, `exists` and `iterate` take several.",
            );
        }
        self.sharing(source, variables.len(), |checker, source| {
            checker.nest(iteration, source, variables, body)
        })
    }

    /// Lets `build` use the source once for each variable. Unless the source is a plain navigation it
    /// gets a name, since its own locals could not be moved under theirs.
    fn sharing(
        &mut self,
        source: Expr,
        uses: usize,
        build: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        if uses <= 1 || !source.binds_locals() {
            return build(self, source);
        }
        let shared = self.invent(source.ty.clone(), Origin::Hidden);
        let body = build(self, shared);
        self.close_let(source, body)
    }

    fn nest(
        &mut self,
        iteration: Iteration,
        source: Expr,
        variables: &[Declaration],
        tree: &Expression,
    ) -> Expr {
        let element = self.bind_element(source.ty.element(), variables.first());
        let body = match variables {
            [_, rest @ ..] if !rest.is_empty() => self.nest(iteration, source.clone(), rest, tree),
            _ => self.iteration_body(iteration, &element, tree),
        };
        let mut iterated = self.close_iteration(iteration, source, body);
        if let (Iteration::Closure, Some(kind)) = (iteration, kind_of(&iterated.ty)) {
            iterated.ty = collection(kind, element);
        }
        iterated
    }

    /// Binds the iterator's variable, and gives its type.
    fn bind_element(&mut self, element: &Type, variable: Option<&Declaration>) -> Type {
        let Some(Declaration { name, type_name }) = variable else {
            return self.invent(element.clone(), Origin::Implicit).ty;
        };
        let mut ty = type_name
            .as_ref()
            .map_or_else(|| element.clone(), |written| self.known_type(written, element));
        if let Some(written) = type_name.as_ref().filter(|_| !conforms(element, &ty, self.classes))
        {
            let message =
                format!("the elements are {}, not {}", self.show(element), self.show(&ty));
            ty = self
                .mismatch(
                    written.range,
                    message,
                    "Leave out the type, or use `->selectByKind(…)` first.",
                )
                .ty;
        }
        self.declare(name, ty.clone());
        ty
    }

    fn iteration_body(&mut self, iteration: Iteration, element: &Type, tree: &Expression) -> Expr {
        use Iteration::{Closure, Collect, CollectNested, IsUnique, SortedBy};
        if !matches!(iteration, Closure | Collect | CollectNested | IsUnique | SortedBy) {
            return self.expect(tree, &Type::Boolean);
        }
        let body = self.infer(tree, None);
        match iteration {
            SortedBy if !is_ordered(&body.ty) && !is_vacant(&body.ty) && body.ty != Type::Error => {
                let message = format!("{} has no order to sort by", self.show(&body.ty));
                self.mismatch(tree.range, message, "Sort by a number, a string or a date.")
            }
            Closure if !conforms(body.ty.element(), element, self.classes) => {
                let message = format!(
                    "`closure` starts from {} but reaches {}",
                    self.show(element),
                    self.show(body.ty.element())
                );
                self.mismatch(
                    tree.range,
                    message,
                    "Give its variable a type that fits both, as in `closure(x : Type | …)`.",
                )
            }
            _ => body,
        }
    }

    fn close_iteration(&mut self, iteration: Iteration, source: Expr, body: Expr) -> Expr {
        let element = self.close();
        if source.ty == Type::Error || body.ty == Type::Error {
            return Expr::ERROR;
        }
        let ty = result_type(iteration, &source.ty, &body.ty);
        Expr {
            kind: ExprKind::Iterate {
                iteration,
                source: Box::new(source),
                element,
                body: Box::new(body),
            },
            ty,
        }
    }

    fn fold(
        &mut self,
        source: Expr,
        variables: &[Declaration],
        accumulator: &Binding,
        body: &Expression,
    ) -> Expr {
        self.sharing(source, variables.len(), |checker, source| {
            let (initial, ty) = checker.bound_value(accumulator, None);
            checker.nest_folds(source, (initial, ty), variables, (&accumulator.name, body))
        })
    }

    /// Each further variable folds the source again, starting from the accumulator so far.
    fn nest_folds(
        &mut self,
        source: Expr,
        (initial, ty): (Expr, Type),
        variables: &[Declaration],
        (name, tree): (&Identifier, &Expression),
    ) -> Expr {
        self.bind_element(source.ty.element(), variables.first());
        self.declare(name, ty.clone());
        let body = match variables {
            [_, rest @ ..] if !rest.is_empty() => {
                let so_far = (self.local(self.locals.len() - 1), ty.clone());
                self.nest_folds(source.clone(), so_far, rest, (name, tree))
            }
            _ => self.expect(tree, &ty),
        };
        let (accumulator, element) = (self.close(), self.close());
        let [source, initial, body] = [source, initial, body].map(Box::new);
        Expr { kind: ExprKind::Fold { source, element, accumulator, initial, body }, ty }
    }

    /// `collection.feature`
    pub(super) fn implicit_collect(&mut self, source: Expr, feature: &Feature) -> Expr {
        let element = self.invent(source.ty.element().clone(), Origin::Hidden);
        let body = self.navigate(element, feature);
        self.close_iteration(Iteration::Collect, source, body)
    }

    /// `role[values]` selects by the role's qualifiers.
    pub(super) fn qualified(&mut self, tree: &Expression, values: &[Expression]) -> Expr {
        let source = self.infer(tree, None);
        let role = match &source.kind {
            ExprKind::Property { property, .. } => self.classes.property(*property).role.as_ref(),
            _ => None,
        };
        let Some(role) = role.filter(|role| role.qualifiers.len() == values.len()) else {
            self.skim(values);
            return self.not_qualified(&source, tree.range);
        };
        let candidates = self.select_by(source, &role.qualifiers, values);
        if !role.selects_one || candidates.ty == Type::Error {
            return candidates;
        }
        // `any` alone would be `invalid` where the link is merely absent.
        let found = self.invent(candidates.ty.clone(), Origin::Hidden);
        self.invent(found.ty.element().clone(), Origin::Hidden);
        let only = self.close_iteration(Iteration::Any, found.clone(), Expr::boolean(true));
        let ty = only.ty.clone();
        let body = Expr {
            kind: ExprKind::If(Box::new([Expr::test(Builtin::IsEmpty, [found]), NULL, only])),
            ty,
        };
        self.close_let(candidates, body)
    }

    fn select_by(
        &mut self,
        source: Expr,
        keys: &[crate::ir::PropertyId],
        values: &[Expression],
    ) -> Expr {
        let element = self.invent(source.ty.element().clone(), Origin::Hidden);
        let tests = keys.iter().zip(values).map(|(&key, value)| {
            let key = self.classes.property(key);
            Expr::test(
                Builtin::Equal,
                [element.clone().navigate(key), self.expect(value, &key.declared.ty)],
            )
        });
        let body =
            tests.reduce(|all, next| Expr::test(Builtin::And, [all, next])).unwrap_or(Expr::ERROR);
        self.close_iteration(Iteration::Select, source, body)
    }

    fn not_qualified(&mut self, source: &Expr, range: TextRange) -> Expr {
        let help = match kind_of(&source.ty) {
            _ if source.ty == Type::Error => return Expr::ERROR,
            Some(kind) if kind.is_ordered() => {
                "For an element by position write `->at(index)`, counting from 1."
            }
            _ => "`role[…]` takes one value for each qualifier of an association.",
        };
        self.mismatch(range, "this has no such qualifiers", help)
    }
}
