//! What the model says of a value that it leaves open, as an assertion.

use oclave_eval::{Configuration, Evaluator, ObjectId};
use oclave_model::ir::{
    Builtin, Classes, Declared, Expr, ExprKind, Iteration, Literal, Part, Type,
};

use super::values::integer;
use super::{Form, Purpose, Script, Term};

impl Script<'_> {
    pub(super) fn expect_constraint(
        &mut self,
        constraint: &Expr,
        result: Option<&(Term, Declared)>,
    ) {
        let names = self.names.clone();
        let mut translator = Translator { script: self, result, names, locals: Vec::new() };
        match translator.value(constraint) {
            Some(test) => self.push(asserted(test)),
            None => self.remark(&format!("Not checked: {}", constraint.display(self.model))),
        }
    }
}

/// Gives nothing for OCL that has no form.
struct Translator<'a> {
    script: &'a Script<'a>,
    result: Option<&'a (Term, Declared)>,
    names: super::Names,
    locals: Vec<Term>,
}

impl Translator<'_> {
    fn value(&mut self, expr: &Expr) -> Option<Term> {
        let (term, is_nullable) = self.nullable(expr)?;
        Some(if is_nullable { Form::Present.of([term]) } else { term })
    }

    /// The term, and whether its type allows null.
    fn nullable(&mut self, expr: &Expr) -> Option<(Term, bool)> {
        let script = self.script;
        let term = match &expr.kind {
            ExprKind::Literal(_) => {
                let nothing = Configuration::default();
                let slot = Evaluator::new(script.model, &nothing).evaluate(expr, &[]).ok()?;
                script.plain(&slot.value, &expr.ty).ok()?
            }
            ExprKind::Variable(variable) if variable.name == "result" => {
                return self.result.map(|(term, declared)| (term.clone(), declared.is_nullable()));
            }
            ExprKind::Variable(variable) => {
                script.plain(&ObjectId(variable.slot).into(), &expr.ty).ok()?
            }
            ExprKind::Local(variable) => self.locals.get(variable.slot as usize)?.clone(),
            ExprKind::Property { source, property, at_pre: false } => {
                let class = source.as_ref().map_or(Some(property.class), |it| it.ty.class())?;
                let parts = source.iter().map(|it| self.value(it)).collect::<Option<_>>()?;
                let read = script.method(class, Purpose::Get(*property), parts).ok()?;
                return Some((read, script.model.property(*property).declared.is_nullable()));
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, &expr.ty)?,
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                Form::If.of([
                    self.value(condition)?,
                    self.typed(then, &expr.ty)?,
                    self.typed(otherwise, &expr.ty)?,
                ])
            }
            ExprKind::Let { value, body, .. } => {
                let value = self.value(value)?;
                self.under(value, body)?
            }
            ExprKind::Iterate { iteration, source, element, body } => {
                let (source, name) = (self.value(source)?, Term::Word(self.names.fresh(element)));
                let is_nested = matches!(body.ty, Type::Collection(..));
                let body = self.under(name.clone(), body).filter(|_| !is_nested)?;
                iterated(*iteration, [source, name, body])?
            }
            ExprKind::Collection(_, parts) if !parts.is_empty() => {
                let items = parts.iter().map(|part| match part {
                    Part::Item(item) => self.typed(item, expr.ty.element()),
                    Part::Range(..) => None,
                });
                Form::List.of(items.collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        };
        Some((term, false))
    }

    fn under(&mut self, local: Term, body: &Expr) -> Option<Term> {
        self.locals.push(local);
        let body = self.value(body);
        self.locals.pop();
        body
    }

    /// Converts as the statically typed targets demand.
    fn typed(&mut self, expr: &Expr, wanted: &Type) -> Option<Term> {
        let term = self.value(expr)?;
        match (&expr.ty, wanted, &expr.kind) {
            (Type::Integer, Type::Real, ExprKind::Literal(Literal::Integer(digits))) => {
                Some(Term::Word(format!("{digits}.0")))
            }
            (Type::Integer, Type::Real, _) => Some(Form::ToReal.of([term])),
            (Type::Object(class), Type::Object(to), _) => {
                self.script.cast(term, *class, Some(*to)).ok()
            }
            _ => Some(term),
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], ty: &Type) -> Option<Term> {
        let is_real = *ty == Type::Real || arguments.iter().any(|it| it.ty == Type::Real);
        let form = match (builtin, arguments) {
            (Builtin::Equal, [left, right]) => return self.equality(left, right),
            (Builtin::NotEqual | Builtin::Xor, [left, right]) => {
                return self.equality(left, right).map(not);
            }
            (Builtin::Implies, [cause, effect]) => {
                return Some(Form::Or.of([not(self.value(cause)?), self.value(effect)?]));
            }
            (Builtin::Not, [test]) => return self.value(test).map(not),
            (Builtin::IsUndefined, [subject]) => return self.is_null(subject),
            (Builtin::IsEmpty | Builtin::NotEmpty, [source]) => {
                let is_empty = match &source.kind {
                    ExprKind::Builtin(Builtin::OclAsSet, single) => {
                        self.is_null(single.first()?)?
                    }
                    _ => Form::Equal.of([Form::Size.of([self.value(source)?]), integer(0)]),
                };
                return Some(if builtin == Builtin::IsEmpty { is_empty } else { not(is_empty) });
            }
            (Builtin::Includes | Builtin::Excludes, [source, item]) => {
                let test = Form::Includes
                    .of([self.value(source)?, self.typed(item, source.ty.element())?]);
                return Some(if builtin == Builtin::Includes { test } else { not(test) });
            }
            (Builtin::Length, _) => Form::Length,
            (Builtin::Sum, _) if !is_real => Form::Sum,
            _ if arguments.iter().any(|it| it.ty == Type::String) => return None,
            _ => direct_form(builtin)?,
        };
        let wanted = if is_real { &Type::Real } else { &Type::Any };
        Some(
            form.of(arguments
                .iter()
                .map(|it| self.typed(it, wanted))
                .collect::<Option<Vec<_>>>()?),
        )
    }

    fn is_null(&mut self, subject: &Expr) -> Option<Term> {
        let (term, is_nullable) = self.nullable(subject)?;
        Some(if is_nullable { Form::IsNull.of([term]) } else { Form::False.alone() })
    }

    fn equality(&mut self, left: &Expr, right: &Expr) -> Option<Term> {
        let null = ExprKind::Literal(Literal::Null);
        if left.kind == null || right.kind == null {
            return self.is_null(if left.kind == null { right } else { left });
        }
        if left.ty == Type::Real || right.ty == Type::Real {
            return Some(
                Form::IsClose.of([self.typed(left, &Type::Real)?, self.typed(right, &Type::Real)?]),
            );
        }
        let is_data = |class| oclave_eval::is_data_type(self.script.model, class);
        if left.ty.class().is_some_and(is_data) || *left.ty.element() == Type::Real {
            return None;
        }
        let sides = [self.value(left)?, self.typed(right, &left.ty)?];
        Some(Form::Equal.of(match (&left.ty, sides) {
            (Type::Collection(kind, _), sides) if !kind.is_ordered() => {
                sides.map(|it| Form::Bag.of([it]))
            }
            (_, sides) if sides.iter().any(|it| matches!(it, Term::Form(Form::Present, _))) => {
                sides.map(|side| match side {
                    Term::Form(Form::Present, mut inner) => inner.remove(0),
                    plain => Form::Some.of([plain]),
                })
            }
            (_, sides) => sides,
        }))
    }
}

/// The opposite, as a person would write it.
fn not(test: Term) -> Term {
    const OPPOSITES: [(Form, Form); 5] = [
        (Form::Equal, Form::NotEqual),
        (Form::Less, Form::GreaterOrEqual),
        (Form::Greater, Form::LessOrEqual),
        (Form::IsNull, Form::IsNotNull),
        (Form::Includes, Form::Excludes),
    ];
    let mut pairs = OPPOSITES.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    match test {
        Term::Form(Form::Not, mut parts) => parts.remove(0),
        Term::Form(form, parts) if let Some(pair) = pairs.find(|it| it.0 == form) => {
            pair.1.of(parts)
        }
        _ => Form::Not.of([test]),
    }
}

/// By the assertion that says most when it fails.
fn asserted(test: Term) -> Term {
    match test {
        Term::Form(Form::Not, parts) => Form::CheckNot.of(parts),
        Term::Form(Form::Equal, parts) => Form::CheckEqual.of(parts),
        Term::Form(Form::NotEqual, parts) => Form::CheckDifferent.of(parts),
        _ => Form::Check.of([test]),
    }
}

fn iterated(iteration: Iteration, [source, name, body]: [Term; 3]) -> Option<Term> {
    Some(match iteration {
        Iteration::ForAll => Form::ForAll.of([source, name, body]),
        Iteration::Exists => Form::Exists.of([source, name, body]),
        Iteration::Select => Form::Select.of([source, name, body]),
        Iteration::Reject => Form::Select.of([source, name, not(body)]),
        Iteration::Collect => Form::Collect.of([source, name, body]),
        Iteration::One => {
            Form::Equal.of([Form::Size.of([Form::Select.of([source, name, body])]), integer(1)])
        }
        _ => return None,
    })
}

fn direct_form(builtin: Builtin) -> Option<Form> {
    Some(match builtin {
        Builtin::And => Form::And,
        Builtin::Or => Form::Or,
        Builtin::Less => Form::Less,
        Builtin::LessOrEqual => Form::LessOrEqual,
        Builtin::Greater => Form::Greater,
        Builtin::GreaterOrEqual => Form::GreaterOrEqual,
        Builtin::Negate => Form::Negate,
        Builtin::Add => Form::Add,
        Builtin::Subtract => Form::Subtract,
        Builtin::Multiply => Form::Multiply,
        Builtin::Divide => Form::Divide,
        Builtin::Div => Form::Div,
        Builtin::Mod => Form::Mod,
        Builtin::Abs => Form::Abs,
        Builtin::Max => Form::Max,
        Builtin::Min => Form::Min,
        Builtin::Size => Form::Size,
        _ => return None,
    })
}
