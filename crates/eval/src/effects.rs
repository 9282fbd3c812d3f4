//! Runs the effects of a contract.

use std::sync::Arc;

use oclave_model::ir::{Classes, Declared, Effect, Expr, ExprKind, Model, Place, PropertyId, Type};

use crate::configuration::fitted;
use crate::limit::Budget;
use crate::{Configuration, Evaluator, Limit, ObjectId, Slot, Value};

/// Where a value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    Variable(u32),
    Property(ObjectId, PropertyId),
    Static(PropertyId),
}

/// Gives the witness for a value that the model leaves open. Without one, the location keeps what it holds.
pub type Choose<'a> = dyn FnMut(Location, &Declared) -> Option<Value> + 'a;

/// Changes `configuration`, reading `@pre` in `earlier`.
pub struct Effects<'a> {
    model: &'a Model,
    configuration: &'a mut Configuration,
    earlier: &'a Configuration,
    /// Locations that no effect may write, such as those that a call's own messages wrote.
    pub kept: &'a [Location],
    pub choose: Option<&'a mut Choose<'a>>,
    /// Each write in order, the opposite end of a role aside.
    pub written: Vec<Location>,
    pub(crate) budget: Budget,
    locals: Vec<Slot>,
    /// Whether an open value decided that the present effect runs.
    is_open: bool,
}

impl<'a> Effects<'a> {
    pub fn new(
        model: &'a Model,
        configuration: &'a mut Configuration,
        earlier: &'a Configuration,
    ) -> Self {
        Self {
            model,
            budget: Budget::for_objects(configuration.created()),
            configuration,
            earlier,
            kept: &[],
            choose: None,
            written: Vec::new(),
            locals: Vec::new(),
            is_open: false,
        }
    }

    /// An effect on an undefined object, or under an undefined condition, does nothing: the
    /// postcondition that it came from then fails.
    pub fn run(&mut self, effects: &[Effect], frame: &mut [Slot]) -> Result<(), Limit> {
        effects.iter().try_for_each(|effect| self.effect(effect, frame))
    }

    /// Stores a value as `Effect::Set` does. An attribute of a data type changes the value that holds it.
    pub fn assign(&mut self, place: &Place, slot: Slot, frame: &mut [Slot]) -> Result<(), Limit> {
        self.write(place, Change::Set(slot), frame)
    }

    fn effect(&mut self, effect: &Effect, frame: &mut [Slot]) -> Result<(), Limit> {
        self.budget.spend(1)?;
        match effect {
            Effect::Set(place, value) => {
                let value = self.evaluate(value, frame)?;
                self.assign(place, value, frame)
            }
            Effect::Add(place, item) => {
                let item = self.evaluate(item, frame)?;
                self.write(place, Change::Add(item), frame)
            }
            Effect::Choose(place) => self.write(place, Change::Choose, frame),
            Effect::If { condition, then, otherwise } => {
                let condition = self.evaluate(condition, frame)?;
                let Value::Boolean(holds) = condition.value else { return Ok(()) };
                let (taken, other) = if holds { (then, otherwise) } else { (otherwise, then) };
                if condition.is_open {
                    self.open_up(other, frame)?;
                }
                self.decided(condition.is_open, |this| this.run(taken, frame))
            }
            Effect::Let { value, body, .. } => {
                let value = self.evaluate(value, frame)?;
                self.with_local(value, |this| this.run(body, frame))
            }
            Effect::ForEach { source, body, .. } => {
                let source = self.evaluate(source, frame)?;
                self.decided(source.is_open, |this| {
                    let mut elements = source.value.elements().iter().cloned();
                    elements
                        .try_for_each(|it| this.with_local(it.into(), |this| this.run(body, frame)))
                })
            }
            Effect::Create { class, body, .. } => {
                let created = self.configuration.instantiate(self.model, *class)?;
                self.with_local(created.into(), |this| this.run(body, frame))
            }
        }
    }

    /// Marks what `effects` would have written as open, since another witness would have run them.
    fn open_up(&mut self, effects: &[Effect], frame: &mut [Slot]) -> Result<(), Limit> {
        effects.iter().try_for_each(|effect| match effect {
            Effect::Set(place, _) | Effect::Add(place, _) | Effect::Choose(place) => {
                self.write(place, Change::Open, frame)
            }
            Effect::If { then, otherwise, .. } => {
                self.open_up(then, frame)?;
                self.open_up(otherwise, frame)
            }
            Effect::Let { value, body, .. } => {
                let value = self.evaluate(value, frame)?;
                self.with_local(value, |this| this.open_up(body, frame))
            }
            Effect::ForEach { source, body, .. } => {
                let source = self.evaluate(source, frame)?;
                let mut elements = source.value.elements().iter().cloned();
                elements
                    .try_for_each(|it| self.with_local(it.into(), |this| this.open_up(body, frame)))
            }
            Effect::Create { body, .. } => {
                self.with_local(Slot::default(), |this| this.open_up(body, frame))
            }
        })
    }

    fn with_local<T>(&mut self, local: Slot, run: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.push(local);
        let result = run(self);
        self.locals.pop();
        result
    }

    fn decided<T>(&mut self, is_open: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_open;
        self.is_open |= is_open;
        let result = run(self);
        self.is_open = outer;
        result
    }

    fn evaluate(&mut self, expr: &Expr, frame: &[Slot]) -> Result<Slot, Limit> {
        let mut evaluator = Evaluator::new(self.model, self.configuration).after(self.earlier);
        evaluator.budget = self.budget;
        let result = evaluator.evaluate_under(expr, frame, &self.locals);
        self.budget = evaluator.budget;
        result
    }

    fn write(&mut self, place: &Place, change: Change, frame: &mut [Slot]) -> Result<(), Limit> {
        match place {
            Place::Variable(variable, declared) => {
                self.store(Location::Variable(variable.slot), declared, change, frame)
            }
            Place::Property { object, property } => {
                self.write_property(object.as_ref(), *property, change, frame)
            }
        }
    }

    fn write_property(
        &mut self,
        owner: Option<&Expr>,
        property: PropertyId,
        change: Change,
        frame: &mut [Slot],
    ) -> Result<(), Limit> {
        let declaration = self.model.property(property);
        let declared = &declaration.declared;
        let Some(owner) = owner.filter(|_| !declaration.is_static) else {
            return self.store(Location::Static(property), declared, change, frame);
        };
        let Slot { value, is_open } = self.evaluate(owner, frame)?;
        let value = match (value, &owner.ty) {
            (Value::Null, Type::Object(class)) if crate::is_data_type(self.model, *class) => {
                self.configuration.instantiate(self.model, *class)?
            }
            (value, _) => value,
        };
        match value {
            Value::Object(object) => self.decided(is_open, |this| {
                this.store(Location::Property(object, property), declared, change, frame)
            }),
            Value::Data(mut data) => {
                let old = Slot { value: data.get(property).cloned().unwrap_or_default(), is_open };
                let new = change.applied(old, declared);
                Arc::make_mut(&mut data).set(property, new.value);
                let holder = Slot { value: Value::Data(data), is_open: is_open || new.is_open };
                self.write_holder(owner, holder, frame)
            }
            _ => Ok(()),
        }
    }

    /// Puts a changed instance of a data type back where it was read.
    fn write_holder(&mut self, holder: &Expr, slot: Slot, frame: &mut [Slot]) -> Result<(), Limit> {
        match &holder.kind {
            ExprKind::Property { source, property, at_pre: false } => {
                self.write_property(source.as_deref(), *property, Change::Set(slot), frame)
            }
            ExprKind::Variable(variable) => {
                let declared = Declared::plain(holder.ty.clone());
                self.store(Location::Variable(variable.slot), &declared, Change::Set(slot), frame)
            }
            ExprKind::Local(local) => {
                self.locals[local.slot as usize] = slot;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn store(
        &mut self,
        location: Location,
        declared: &Declared,
        mut change: Change,
        frame: &mut [Slot],
    ) -> Result<(), Limit> {
        if self.kept.contains(&location) {
            return Ok(());
        }
        match &mut change {
            Change::Set(slot) | Change::Add(slot) => slot.is_open |= self.is_open,
            Change::Choose => {
                let chosen = self.choose.as_mut().and_then(|choose| choose(location, declared));
                change = chosen.map_or(Change::Choose, |value| Change::Set(Slot::open(value)));
            }
            Change::Open => {}
        }
        self.written.push(location);
        let (model, configuration) = (self.model, &mut *self.configuration);
        match (location, change) {
            (Location::Property(object, property), Change::Add(item)) => {
                configuration.add(model, object, property, item);
            }
            (Location::Property(object, property), change) => {
                let Some(old) = configuration.get(object, property) else { return Ok(()) };
                configuration.set(model, object, property, change.applied(old.clone(), declared));
            }
            (Location::Static(property), change) => {
                let old = Evaluator::new(model, configuration).read_static(property)?;
                configuration.set_static(model, property, change.applied(old, declared));
            }
            (Location::Variable(slot), change) => {
                if let Some(variable) = frame.get_mut(slot as usize) {
                    *variable = change.applied(std::mem::take(variable), declared);
                }
            }
        }
        Ok(())
    }
}

enum Change {
    Set(Slot),
    Add(Slot),
    /// Keeps the old value as the witness if it can be one.
    Choose,
    /// Keeps the old value.
    Open,
}

impl Change {
    fn applied(self, old: Slot, declared: &Declared) -> Slot {
        match self {
            Change::Set(new) => Slot { value: fitted(new.value, declared), ..new },
            Change::Add(item) => {
                let value = match (fitted(old.value, declared), item.value) {
                    (Value::Collection(mut collection), item) if !item.is_invalid() => {
                        collection.insert(item);
                        Value::Collection(collection)
                    }
                    (_, item) => item,
                };
                Slot { value, is_open: old.is_open || item.is_open }
            }
            Change::Choose if old.value.is_undefined() => Slot::open(Value::example(declared)),
            Change::Choose | Change::Open => Slot::open(old.value),
        }
    }
}
