//! The model's values as terms.

use num_traits::ToPrimitive;
use oclave_eval::Value;
use oclave_model::ir::{ClassId, Classes, Declared, Type};

use super::{Form, Purpose, Script, Target, Term, Written};

/// The greatest integer that JavaScript holds exactly.
const GREATEST_SAFE: u64 = (1 << 53) - 1;

pub(super) fn boolean(value: bool) -> Term {
    if value { Form::True } else { Form::False }.alone()
}

pub(super) fn integer(value: impl ToString) -> Term {
    Form::Integer.of([Term::word(value)])
}

impl Script<'_> {
    pub(super) fn literal(&self, value: &Value, declared: &Declared) -> Written<Term> {
        match value {
            Value::Null if declared.is_nullable() => Ok(Form::Null.alone()),
            _ if declared.is_nullable() => Ok(Form::Some.of([self.plain(value, &declared.ty)?])),
            _ => self.plain(value, &declared.ty),
        }
    }

    pub(super) fn plain(&self, value: &Value, ty: &Type) -> Written<Term> {
        let shown = || value.display(self.model, self.start());
        let misfit = || format!("{} does not fit the numbers of {}", shown(), self.target);
        Ok(match value {
            Value::Boolean(value) => boolean(*value),
            Value::Integer(_) | Value::BigInteger(_) | Value::Real(_) if *ty == Type::Real => {
                let real = value.to_real().and_then(|real| real.to_f64());
                Term::Word(format!("{:?}", real.filter(|it| it.is_finite()).ok_or_else(misfit)?))
            }
            Value::Integer(it)
                if self.target == Target::Vitest && it.unsigned_abs() > GREATEST_SAFE =>
            {
                return Err(misfit());
            }
            Value::Integer(value) => integer(value),
            Value::BigInteger(value) if self.target == Target::Pytest => integer(value),
            Value::BigInteger(_) => return Err(misfit()),
            Value::String(text) => Term::text(text),
            Value::Enum(class, index) => {
                Term::text(&self.model.class(*class).literals[*index as usize])
            }
            Value::Object(object) => {
                let (variable, class) = self.variable(*object)?;
                self.cast(variable, class, ty.class())?
            }
            Value::Collection(items) => {
                let items = items.items().iter().map(|item| self.plain(item, ty.element()));
                Form::List.of(items.collect::<Written<Vec<_>>>()?)
            }
            Value::Data(data) => {
                let made = self.creation(data.class, &|property| data.get(property))?;
                self.cast(made, data.class, ty.class())?
            }
            _ => return Err(format!("drivers have no value for {}", shown())),
        })
    }

    pub(super) fn cast(&self, handle: Term, from: ClassId, to: Option<ClassId>) -> Written<Term> {
        match to.filter(|&to| to != from) {
            Some(to) => self.method(to, Purpose::Cast, vec![handle]),
            None => Ok(handle),
        }
    }
}
