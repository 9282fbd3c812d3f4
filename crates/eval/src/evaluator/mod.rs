//! Computes OCL expressions over a configuration.

mod blame;
mod builtins;
mod direct;
mod features;
mod iterate;
mod reuse;

use std::sync::Arc;

use oclave_model::Name;
use oclave_model::ir::{ClassId, CollectionKind, Expr, ExprKind, Model, Part, Type};

pub use blame::Blame;

use crate::limit::{Budget, SIZE};
use crate::{Configuration, Data, Limit, Slot, Value, library};

/// Making one allocates nothing. One that lives longer remembers what does not depend on the frame.
pub struct Evaluator<'a> {
    pub(crate) model: &'a Model,
    pub(crate) current: &'a Configuration,
    earlier: &'a Configuration,
    pub(crate) budget: Budget,
    /// The locals of every call in progress.
    pub(crate) locals: Vec<Local>,
    /// Whether what was computed so far rests on an open slot or a free choice.
    is_open: bool,
    memory: reuse::Memory<'a>,
}

pub(crate) struct Local {
    slot: Slot,
    /// Differs for every binding, so that a result is reused only under the same one.
    stamp: u64,
}

/// The variables of one call.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'f> {
    pub(crate) frame: &'f [Slot],
    /// Where its locals start.
    base: usize,
    stamp: u64,
}

pub(crate) type Outcome = Result<Value, Limit>;

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, configuration: &'a Configuration) -> Self {
        Self {
            model,
            current: configuration,
            earlier: configuration,
            budget: Budget::for_objects(configuration.created()),
            locals: Vec::new(),
            is_open: false,
            memory: reuse::Memory::default(),
        }
    }

    /// Sets the state that `@pre` and `oclIsNew` read, which is otherwise the current one.
    pub fn after(self, earlier: &'a Configuration) -> Self {
        Self { earlier, ..self }
    }

    /// The result is open if it rests on an open slot, or on a choice that OCL leaves free.
    pub fn evaluate(&mut self, expr: &'a Expr, frame: &[Slot]) -> Result<Slot, Limit> {
        self.budget = Budget::for_objects(self.current.created());
        self.evaluate_under(expr, frame, &[])
    }

    /// Evaluates inside bindings that are already made, out of what is left of the budget.
    pub(crate) fn evaluate_under(
        &mut self,
        expr: &'a Expr,
        frame: &[Slot],
        locals: &[Slot],
    ) -> Result<Slot, Limit> {
        self.locals.clear();
        let scope = self.scope(frame);
        locals.iter().for_each(|local| self.bind(local.clone()));
        self.slot(expr, &scope)
    }

    fn scope<'f>(&mut self, frame: &'f [Slot]) -> Scope<'f> {
        Scope { frame, base: self.locals.len(), stamp: self.memory.next_stamp() }
    }

    fn bind(&mut self, slot: Slot) {
        self.locals.push(Local { slot, stamp: self.memory.next_stamp() });
    }

    /// Reports the openness of this result alone, and leaves it to the caller whether that counts.
    #[inline]
    fn apart(&mut self, compute: impl FnOnce(&mut Self) -> Outcome) -> Result<Slot, Limit> {
        let outer = std::mem::take(&mut self.is_open);
        let value = compute(self);
        let is_open = std::mem::replace(&mut self.is_open, outer);
        Ok(Slot { value: value?, is_open })
    }

    #[inline]
    fn slot(&mut self, expr: &'a Expr, scope: &Scope) -> Result<Slot, Limit> {
        self.apart(|this| this.value(expr, scope))
    }

    #[inline]
    fn read(&mut self, slot: Option<&Slot>) -> Value {
        let Some(slot) = slot else { return Value::Invalid };
        self.is_open |= slot.is_open;
        slot.value.clone()
    }

    #[inline]
    fn take(&mut self, slot: Slot) -> Value {
        self.is_open |= slot.is_open;
        slot.value
    }

    fn value(&mut self, expr: &'a Expr, scope: &Scope) -> Outcome {
        match &expr.kind {
            ExprKind::Literal(literal) => Ok(literal.into()),
            ExprKind::Variable(variable) => Ok(self.read(scope.frame.get(variable.slot as usize))),
            ExprKind::Local(variable) => {
                let local = self.locals.get(scope.base + variable.slot as usize);
                let slot = local.map_or(Slot::fixed(Value::Invalid), |local| local.slot.clone());
                Ok(self.take(slot))
            }
            ExprKind::Property { source: Some(source), property, at_pre } => {
                if !at_pre && let Some(slot) = self.stored(source, *property, scope) {
                    return Ok(self.read(Some(slot)));
                }
                let source = self.value(source, scope)?;
                self.in_state(*at_pre, |this| this.property(source, *property))
            }
            ExprKind::Builtin(builtin, arguments) if !reuse::is_costly(expr) => {
                self.builtin(*builtin, arguments, &expr.ty, scope)
            }
            _ if self.memory.is_repeating && reuse::is_costly(expr) => self.reused(expr, scope),
            _ => self.compound(expr, scope),
        }
    }

    #[inline(never)]
    fn compound(&mut self, expr: &'a Expr, scope: &Scope) -> Outcome {
        match &expr.kind {
            ExprKind::Literal(_)
            | ExprKind::Variable(_)
            | ExprKind::Local(_)
            | ExprKind::Property { source: Some(_), .. } => self.value(expr, scope),
            ExprKind::Property { source: None, property, at_pre } => {
                self.in_state(*at_pre, |this| this.static_property(*property))
            }
            ExprKind::Query { source, operation, arguments, at_pre } => {
                let frame = self.call_frame(source.as_deref(), arguments, scope)?;
                self.in_state(*at_pre, |this| this.query(*operation, frame))
            }
            ExprKind::AllInstances { class, at_pre } => {
                self.in_state(*at_pre, |this| this.all_instances(*class))
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.builtin(*builtin, arguments, &expr.ty, scope)
            }
            ExprKind::TypeOperation(operation, source, ty) => {
                let source = self.value(source, scope)?;
                self.budget.scan(source.elements().len())?;
                let class_of = |value: &Value| self.class_of(value);
                Ok(library::type_operation(*operation, (source, ty), self.model, &class_of))
            }
            ExprKind::If(parts) => match self.value(&parts[0], scope)? {
                Value::Boolean(holds) => self.value(&parts[if holds { 1 } else { 2 }], scope),
                _ => Ok(Value::Invalid),
            },
            ExprKind::Let { value, body, .. } => {
                let value = self.slot(value, scope)?;
                self.with_local(value, body, scope)
            }
            ExprKind::Iterate { .. } | ExprKind::Fold { .. } => self.iteration(expr, scope),
            ExprKind::Collection(kind, parts) => self.collection(*kind, parts, scope),
            ExprKind::Tuple(parts) => self.tuple(parts, &expr.ty, scope),
            ExprKind::Field(source, name) => Ok(match self.value(source, scope)? {
                Value::Tuple(parts) => {
                    let part = parts.iter().find(|(other, _)| other == name);
                    part.map_or(Value::Invalid, |(_, value)| value.clone())
                }
                _ => Value::Invalid,
            }),
            ExprKind::Now => Ok(Value::Integer(self.current.clock)),
            ExprKind::Error => Ok(Value::Invalid),
        }
    }

    #[inline]
    fn with_local(&mut self, local: Slot, body: &'a Expr, scope: &Scope) -> Outcome {
        self.bind(local);
        let result = self.value(body, scope);
        self.locals.pop();
        result
    }

    #[inline]
    fn in_state(&mut self, at_pre: bool, compute: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let current = self.current;
        if at_pre {
            self.current = self.earlier;
        }
        let result = compute(self);
        self.current = current;
        result
    }

    fn class_of(&self, value: &Value) -> Option<ClassId> {
        match value {
            Value::Object(id) => Some(self.current.object(*id).or(self.earlier.object(*id))?.class),
            Value::Data(data) => Some(data.class),
            _ => None,
        }
    }

    fn collection(&mut self, kind: CollectionKind, parts: &'a [Part], scope: &Scope) -> Outcome {
        let mut items = Vec::with_capacity(parts.len());
        for part in parts {
            match part {
                Part::Item(item) => items.push(self.value(item, scope)?),
                Part::Range(first, last) => {
                    let first = self.value(first, scope)?.to_integer();
                    let Some((first, last)) = first.zip(self.value(last, scope)?.to_integer())
                    else {
                        return Ok(Value::Invalid);
                    };
                    let count = (&last - &first + 1u8).max(0.into());
                    let count = usize::try_from(count).ok().filter(|&count| count <= SIZE);
                    let count = count.filter(|count| items.len() + count <= SIZE);
                    let offsets = 0..count.ok_or(Limit::Size)?;
                    self.budget.spend(offsets.len() * (first.bits() as usize / 64))?;
                    match i64::try_from(&first).ok().filter(|_| i64::try_from(&last).is_ok()) {
                        Some(first) => items.extend(offsets.map(|n| Value::from(first + n as i64))),
                        None => items.extend(offsets.map(|offset| Value::from(&first + offset))),
                    }
                }
            }
        }
        self.budget.admit(Value::collection(kind, items))
    }

    /// With the type of a `<<dataType>>`, the parts make an instance of it.
    fn tuple(&mut self, parts: &'a [(Name, Expr)], ty: &Type, scope: &Scope) -> Outcome {
        let parts = parts.iter().map(|(name, part)| Ok((name.clone(), self.value(part, scope)?)));
        let parts = parts.collect::<Result<Vec<_>, Limit>>()?;
        if parts.iter().any(|(_, part)| part.is_invalid()) {
            return Ok(Value::Invalid);
        }
        let value = match ty {
            Type::Object(class) => Value::Data(Arc::new(self.data(*class, &parts)?)),
            _ => Value::Tuple(parts.into()),
        };
        self.budget.admit(value)
    }

    /// An instance of a data type, with default values where `parts` has none.
    pub(crate) fn data(&mut self, class: ClassId, parts: &[(Name, Value)]) -> Result<Data, Limit> {
        let mut fields = Vec::new();
        for property in crate::stored_properties(self.model, class) {
            let given = parts.iter().find(|(name, _)| *name == property.name);
            let value = match (given, self.model.default_value(class, property.id)) {
                (Some((_, value)), _) => value.clone(),
                (None, Some(default)) => self.call(default, &[Slot::default()])?,
                (None, None) => Value::Null,
            };
            fields.push((property.id, crate::configuration::fitted(value, &property.declared)));
        }
        Ok(Data { class, fields })
    }
}
