//! Reads properties and calls queries, by the class that the object has.

use oclave_model::ir::{ClassId, Classes, CollectionKind, Contract, Expr, OperationId, PropertyId};

use super::{Evaluator, Outcome, Scope};
use crate::configuration::fitted;
use crate::{Effects, Limit, Slot, Value};

/// Room for the deepest expression that one call may hold.
const STACK_PER_CALL: usize = 512 * 1024;
const STACK_GROWTH: usize = 8 * 1024 * 1024;

impl<'a> Evaluator<'a> {
    /// Reads any property, whether it is stored, derived or static.
    pub fn read_property(&mut self, source: Value, property: PropertyId) -> Result<Slot, Limit> {
        self.apart(|this| this.property(source, property))
    }

    pub fn read_static(&mut self, property: PropertyId) -> Result<Slot, Limit> {
        self.apart(|this| this.static_property(property))
    }

    #[inline]
    pub(super) fn property(&mut self, source: Value, property: PropertyId) -> Outcome {
        let class = match &source {
            Value::Object(object) => match self.current.object(*object) {
                Some(object) => match object.slot(property) {
                    None => object.class,
                    stored => return Ok(self.read(stored)),
                },
                None => return Ok(Value::Invalid),
            },
            Value::Data(data) => match data.get(property) {
                Some(value) => return Ok(value.clone()),
                None => data.class,
            },
            _ => return Ok(Value::Invalid),
        };
        self.derived(source, class, property)
    }

    fn derived(&mut self, source: Value, class: ClassId, property: PropertyId) -> Outcome {
        let declaration = self.model.property(property);
        if declaration.is_static {
            return self.static_property(property);
        }
        let value = match self.model.derivation(class, property) {
            Some(derivation) => self.call(derivation, &[source.into()])?,
            None => self.take(Slot::open(Value::example(&declaration.declared))),
        };
        Ok(fitted(value, &declaration.declared))
    }

    pub(super) fn static_property(&mut self, property: PropertyId) -> Outcome {
        if let Some(stored) = self.current.get_static(property) {
            return Ok(self.read(Some(stored)));
        }
        let rules = self.model.rules(property.class);
        let value = match rules.derivations.get(&property).or(rules.defaults.get(&property)) {
            Some(expr) => self.call(expr, &[Slot::default()])?,
            None => Value::Null,
        };
        Ok(fitted(value, &self.model.property(property).declared))
    }

    pub(super) fn all_instances(&mut self, class: ClassId) -> Outcome {
        self.budget.scan(self.current.created())?;
        let literals = 0..self.model.class(class).literals.len() as u32;
        let objects = self.current.instances(self.model, class).map(Value::Object);
        let items = literals.map(|index| Value::Enum(class, index)).chain(objects);
        Ok(Value::collection(CollectionKind::Set, items.collect()))
    }

    /// `self` and the arguments.
    pub(super) fn call_frame(
        &mut self,
        source: Option<&'a Expr>,
        arguments: &'a [Expr],
        scope: &Scope,
    ) -> Result<Vec<Slot>, Limit> {
        let mut frame = Vec::with_capacity(arguments.len() + 2);
        frame.push(source.map_or(Ok(Value::Null), |source| self.value(source, scope))?.into());
        for argument in arguments {
            frame.push(self.value(argument, scope)?.into());
        }
        Ok(frame)
    }

    /// An invalid argument, or a precondition that does not hold, gives `invalid`. A result that the
    /// model does not fix is open.
    pub(super) fn query(&mut self, operation: OperationId, mut frame: Vec<Slot>) -> Outcome {
        let declaration = self.model.operation(operation);
        let class =
            self.class_of(&frame[0].value).or(declaration.is_static.then_some(operation.class));
        let Some(class) = class.filter(|_| !frame.iter().any(|slot| slot.value.is_invalid()))
        else {
            return Ok(Value::Invalid);
        };
        let unfixed =
            || Slot::open(declaration.result.as_ref().map_or(Value::Null, Value::example));
        let Some((_, contract)) = self.model.contract(class, operation) else {
            return Ok(self.take(unfixed()));
        };
        for precondition in &contract.preconditions {
            if !self.call(&precondition.expr, &frame)?.is_true() {
                return Ok(Value::Invalid);
            }
        }
        if let Some(body) = &contract.body {
            return self.call(body, &frame);
        }
        frame.push(unfixed());
        self.nested(|this| this.run_for_result(contract, &mut frame))?;
        Ok(self.read(frame.last()))
    }

    fn run_for_result(&mut self, contract: &'a Contract, frame: &mut [Slot]) -> Result<(), Limit> {
        let mut scratch = self.current.clone();
        let mut effects = Effects::new(self.model, &mut scratch, self.current);
        effects.budget = self.budget;
        effects.run(&contract.effects, frame)?;
        self.budget = effects.budget;
        Ok(())
    }

    pub(super) fn call(&mut self, body: &'a Expr, frame: &[Slot]) -> Outcome {
        let scope = self.scope(frame);
        self.nested(|this| this.value(body, &scope))
    }

    fn nested<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        self.budget.enter_call()?;
        let result = stacker::maybe_grow(STACK_PER_CALL, STACK_GROWTH, || call(self));
        self.budget.leave_call();
        result
    }
}
