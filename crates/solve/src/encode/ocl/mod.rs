//! OCL expressions, case by case as the evaluator computes them. `None` means "cannot be encoded".

mod calls;
mod closure;
mod collections;
mod iterate;
mod scalars;
mod types;

use oclave_eval::Value;
use oclave_model::ir::{Builtin, CollectionKind, Expr, ExprKind, Part, Type};

pub(super) use calls::Calls;
pub(super) use closure::Edges;

use super::collection::{Collection, Item};
use super::value::{Kind, Shape};
use super::{Encoder, State, Symbolic};
use crate::term::{Sort, Term, deeper};

/// The longest range of known integers that is written out.
const LONGEST_RANGE: i64 = 256;

/// What an expression can read.
pub(super) struct Environment<'f> {
    pub(super) frame: &'f [Symbolic],
    pub(super) locals: Vec<Symbolic>,
    pub(super) state: State,
    pub(super) earlier: State,
}

impl Environment<'_> {
    fn state(&self, at_pre: bool) -> State {
        if at_pre { self.earlier } else { self.state }
    }
}

impl Encoder<'_> {
    /// The value of an expression in `state`, with `@pre` read in `earlier`. A part that cannot be encoded
    /// may take any value, and `search` names it if that leads to a false witness.
    pub fn expression(
        &mut self,
        expr: &Expr,
        frame: &[Symbolic],
        state: State,
        earlier: State,
    ) -> Symbolic {
        self.hints.note_sizes(expr);
        self.value(expr, &mut Environment { frame, locals: Vec::new(), state, earlier })
    }

    pub(super) fn value(&mut self, expr: &Expr, environment: &mut Environment) -> Symbolic {
        self.steps += 1;
        if self.is_too_large() {
            return Symbolic::INVALID;
        }
        deeper(|| self.exact(expr, environment)).and_then(Symbolic::known).unwrap_or_else(|| {
            self.note_approximation(expr);
            self.arbitrary(&expr.ty).unwrap_or(Symbolic::UNKNOWN)
        })
    }

    fn known_value(&mut self, expr: &Expr, environment: &mut Environment) -> Option<Symbolic> {
        self.value(expr, environment).known()
    }

    fn known_values(
        &mut self,
        exprs: &[Expr],
        environment: &mut Environment,
    ) -> Option<Vec<Symbolic>> {
        exprs.iter().map(|expr| self.known_value(expr, environment)).collect()
    }

    fn exact(&mut self, expr: &Expr, environment: &mut Environment) -> Option<Symbolic> {
        let variable = |slots: &[Symbolic], slot: u32| {
            slots.get(slot as usize).cloned().or(Some(Symbolic::INVALID))
        };
        match &expr.kind {
            ExprKind::Literal(literal) => Some(self.constant(&Value::from(literal))),
            ExprKind::Variable(it) => variable(environment.frame, it.slot),
            ExprKind::Local(it) => variable(&environment.locals, it.slot),
            ExprKind::Property { source, property, at_pre } => {
                let source = self.source(source.as_deref(), environment)?;
                self.property(&source, *property, environment.state(*at_pre))
            }
            ExprKind::Query { source, operation, arguments, at_pre } => {
                let mut frame = vec![self.source(source.as_deref(), environment)?];
                frame.extend(self.known_values(arguments, environment)?);
                self.query(*operation, frame, environment.state(*at_pre))
            }
            ExprKind::AllInstances { class, at_pre } => {
                Some(self.instances(*class, environment.state(*at_pre)))
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.builtin(*builtin, arguments, &expr.ty, environment)
            }
            ExprKind::TypeOperation(operation, source, ty) => {
                let value = self.known_value(source, environment)?;
                self.type_operation(*operation, (&value, &source.ty), ty)
            }
            ExprKind::If(parts) => self.conditional(parts, environment),
            ExprKind::Let { value, body, .. } => {
                let value = self.value(value, environment);
                Some(self.with_locals([value], body, environment))
            }
            ExprKind::Iterate { source, .. } | ExprKind::Fold { source, .. } => {
                let source = self.known_value(source, environment)?;
                let Shape::Collection(all) = &source.shape else { return Some(Symbolic::INVALID) };
                let result = self.under(source.defined(self.terms), |this| {
                    this.iteration(expr, all, environment)
                });
                Some(result?.invalid_if(self.terms, source.undefined(self.terms)))
            }
            ExprKind::Collection(kind, parts) => self.literal_collection(*kind, parts, environment),
            ExprKind::Tuple(parts) => {
                let parts = parts
                    .iter()
                    .map(|(name, it)| Some((name.clone(), self.known_value(it, environment)?)));
                let mut parts = parts.collect::<Option<Vec<_>>>()?;
                let flags = parts
                    .iter_mut()
                    .map(|part| std::mem::replace(&mut part.1.invalid, Term::FALSE));
                let invalid = self.terms.any(flags.collect::<Vec<_>>());
                let record = match expr.ty {
                    Type::Object(class) => self.data(class, &parts, environment.state),
                    _ => Symbolic::record(None, parts),
                };
                Some(record?.invalid_if(self.terms, invalid))
            }
            ExprKind::Field(source, name) => {
                let source = self.known_value(source, environment)?;
                Some(self.field(&source, name).unwrap_or(Symbolic::INVALID))
            }
            ExprKind::Now => Some(Symbolic::number(environment.state.now)),
            ExprKind::Error => Some(Symbolic::INVALID),
        }
    }

    fn source(&mut self, source: Option<&Expr>, environment: &mut Environment) -> Option<Symbolic> {
        source.map_or(Some(Symbolic::NULL), |source| self.known_value(source, environment))
    }

    fn field(&self, source: &Symbolic, name: &str) -> Option<Symbolic> {
        let Shape::Record(record) = &source.shape else { return None };
        let (_, field) = record.fields.iter().find(|(other, _)| other == name)?;
        Some(field.clone().invalid_if(self.terms, source.undefined(self.terms)))
    }

    fn with_locals<const N: usize>(
        &mut self,
        locals: [Symbolic; N],
        body: &Expr,
        environment: &mut Environment,
    ) -> Symbolic {
        environment.locals.extend(locals);
        let result = self.value(body, environment);
        environment.locals.truncate(environment.locals.len() - N);
        result
    }

    /// A branch that cannot be taken is not encoded, which is what ends a recursion on known values.
    fn branch(&mut self, guard: Term, expr: &Expr, environment: &mut Environment) -> Symbolic {
        match guard {
            Term::FALSE => Symbolic::INVALID,
            _ => self.under(guard, |this| this.value(expr, environment)),
        }
    }

    fn conditional(
        &mut self,
        parts: &[Expr; 3],
        environment: &mut Environment,
    ) -> Option<Symbolic> {
        let condition = self.known_value(&parts[0], environment)?;
        let Some(holds) = condition.scalar(Kind::Boolean) else { return Some(Symbolic::INVALID) };
        let then = self.branch(self.is_true(&condition), &parts[1], environment);
        let otherwise = self.branch(self.is_false(&condition), &parts[2], environment);
        Some(
            self.choice(holds, &then, &otherwise)?
                .invalid_if(self.terms, condition.undefined(self.terms)),
        )
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        ty: &Type,
        environment: &mut Environment,
    ) -> Option<Symbolic> {
        let terms = self.terms;
        if matches!(builtin, Builtin::And | Builtin::Or | Builtin::Implies) {
            return Some(self.connective(builtin, arguments, environment));
        }
        let values = self.known_values(arguments, environment)?;
        let invalid = terms.any(values.iter().map(|value| value.invalid));
        let undefined = terms.any(values.iter().map(|value| value.undefined(terms)));
        let truth = |holds| Symbolic::boolean(holds).invalid_if(terms, invalid);
        Some(match (builtin, &values[..]) {
            (Builtin::IsUndefined, _) => Symbolic::boolean(undefined),
            (Builtin::IsInvalid, _) => Symbolic::boolean(invalid),
            (Builtin::Equal, [left, right]) => truth(self.same(left, right)?),
            (Builtin::NotEqual, [left, right]) => truth(terms.not(self.same(left, right)?)),
            (Builtin::Not, [operand]) => self.negated(operand),
            (Builtin::Xor, [left, right]) => {
                let same = terms.equal(self.is_true(left), self.is_true(right));
                Symbolic { null: undefined, ..truth(terms.not(same)) }
            }
            (Builtin::OclAsSet, [single]) => {
                let item = Item::guarded(terms.not(single.null), single.shape.clone().into());
                Symbolic { invalid, ..Collection::of(CollectionKind::Set, vec![item]).into() }
            }
            (Builtin::IsEmpty | Builtin::NotEmpty, [source]) => {
                let is_empty = self.members(source)?.is_empty(terms);
                truth(terms.equal(is_empty, (builtin == Builtin::IsEmpty).into()))
            }
            (Builtin::IsNew, [source]) => {
                let is_new = match source.shape {
                    Shape::Scalar(Kind::Object, it) => {
                        self.is_new(it, environment.state, environment.earlier)?
                    }
                    ref shape => matches!(shape, Shape::Record(it) if it.class.is_some()).into(),
                };
                Symbolic::boolean(is_new).invalid_if(terms, undefined)
            }
            (_, [source @ Symbolic { shape: Shape::Collection(all), .. }, rest @ ..]) => self
                .on_collection(builtin, all, rest, ty)?
                .invalid_if(terms, terms.or(invalid, source.null)),
            _ if values.iter().any(|value| value.shape == Shape::Nothing) => Symbolic::INVALID,
            _ => self.on_scalars(builtin, &values, arguments)?.invalid_if(terms, undefined),
        })
    }

    fn negated(&self, operand: &Symbolic) -> Symbolic {
        let shape = operand
            .scalar(Kind::Boolean)
            .map(|it| Shape::Scalar(Kind::Boolean, self.terms.not(it)));
        Symbolic { shape: shape.unwrap_or(Shape::Nothing), ..*operand }
    }

    fn connective(
        &mut self,
        builtin: Builtin,
        operands: &[Expr],
        environment: &mut Environment,
    ) -> Symbolic {
        let (mut conjuncts, mut is_undecided) = (Vec::new(), Term::TRUE);
        for (place, operand) in operands.iter().enumerate() {
            if is_undecided == Term::FALSE {
                break;
            }
            let value = self.branch(is_undecided, operand, environment);
            let value = value
                .known()
                .or_else(|| self.arbitrary(&Type::Boolean))
                .unwrap_or(Symbolic::INVALID);
            let is_negated = builtin == Builtin::Or || builtin == Builtin::Implies && place > 0;
            let value = if is_negated { self.negated(&value) } else { value };
            is_undecided = self.terms.and_not(is_undecided, self.is_false(&value));
            conjuncts.push(Item { variables: Vec::new(), guard: Term::TRUE, element: value });
        }
        let conjunction = self.conjunction(&conjuncts);
        if builtin == Builtin::And { conjunction } else { self.negated(&conjunction) }
    }

    /// In four-valued logic: false wins over invalid, that over null, and that over true.
    fn conjunction(&self, operands: &[Item]) -> Symbolic {
        let terms = self.terms;
        let some = |test: &dyn Fn(&Symbolic) -> Term| {
            terms.any(operands.iter().map(|item| item.some(terms, test(&item.element))))
        };
        let holds = terms.not(some(&|value| self.is_false(value)));
        let null = terms.and(holds, some(&|value| value.null));
        let invalid = terms.and(holds, some(&|value| value.invalid));
        Symbolic { null, invalid, ..Symbolic::boolean(holds) }
    }

    fn literal_collection(
        &mut self,
        kind: CollectionKind,
        parts: &[Part],
        environment: &mut Environment,
    ) -> Option<Symbolic> {
        let (terms, mut items, mut invalid) = (self.terms, Vec::new(), Term::FALSE);
        for part in parts {
            match part {
                Part::Item(item) => {
                    let item = self.known_value(item, environment)?;
                    invalid = terms.or(invalid, item.invalid);
                    items.push(Item::certain(item));
                }
                Part::Range(first, last) => {
                    let first = self.known_value(first, environment)?;
                    let last = self.known_value(last, environment)?;
                    let Some(ends) = first.as_number().zip(last.as_number()) else {
                        return Some(Symbolic::INVALID);
                    };
                    let undefined = terms.or(first.undefined(terms), last.undefined(terms));
                    invalid = terms.or(invalid, undefined);
                    items.extend(self.under(terms.not(undefined), |this| this.range(ends))?);
                }
            }
        }
        let collection = match parts {
            [Part::Range(..)] => Collection::of(kind, items),
            _ => self.collection(kind, items)?,
        };
        Some(Symbolic { invalid, ..collection.into() })
    }

    fn range(&mut self, (first, last): (Term, Term)) -> Option<Vec<Item>> {
        let terms = self.terms;
        let length = match (terms.as_small_integer(terms.subtract(last, first)), self.bounds) {
            (Some(distance), _) if distance < LONGEST_RANGE => distance + 1,
            (Some(_), Some(_)) => return None,
            (None, Some(bounds)) => {
                let length = i64::from(bounds.longest_list());
                self.exclude(terms.less_or_equal(terms.add(first, terms.integer(length)), last));
                length
            }
            (_, None) => {
                let number = terms.open_variable(Sort::Integer);
                let guard = terms.between(first, number, last);
                return Some(vec![Item {
                    variables: vec![number],
                    guard,
                    element: Symbolic::number(number),
                }]);
            }
        };
        let numbers = (0..length).map(|offset| terms.add(first, terms.integer(offset)));
        Some(
            numbers
                .map(|it| Item::guarded(terms.less_or_equal(it, last), Symbolic::number(it)))
                .collect(),
        )
    }
}
