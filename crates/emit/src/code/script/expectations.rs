//! What a test expects after a step: all that the model fixes, and nothing else.

use oclave_eval::run::Step;
use oclave_eval::{Configuration, ObjectId, Slot, Value};
use oclave_flow::Kind;
use oclave_model::ir::{ClassId, Classes, Declared, Property, Type};

use super::super::driver::is_kept;
use super::values::integer;
use super::{Form, Purpose, Script, Term, Written};

/// A property of a named object, or a static one, as it is after a step.
struct Fact<'a> {
    read: Term,
    property: &'a Property,
    value: Value,
    has_changed: bool,
}

impl<'a> Script<'a> {
    /// Gives a variable to each new object that the result or a link singles out.
    pub(super) fn name_new_objects(&mut self, step: &Step, result: Option<&(Term, Declared)>) {
        if let (Some((variable, declared)), Some(slot)) = (result, &step.result) {
            self.name_new_in(&step.after, variable.clone(), slot, declared);
        }
        let mut named = usize::MAX;
        while std::mem::replace(&mut named, self.objects.len()) != self.objects.len() {
            for (id, object) in step.after.objects() {
                for (property, slot) in &object.slots {
                    let property = self.model.property(*property);
                    if let Ok(read) = self.read(id, property) {
                        self.name_new_in(&step.after, read, slot, &property.declared);
                    }
                }
            }
        }
    }

    fn name_new_in(&mut self, state: &Configuration, read: Term, slot: &Slot, declared: &Declared) {
        let members = slot.value.elements().iter().enumerate();
        let members = members.filter_map(|(place, member)| Some((place, member.as_object()?)));
        let (old, new): (Vec<_>, Vec<_>) = members.partition(|it| self.objects.contains_key(&it.1));
        let Some(held) = declared.ty.class().filter(|_| !slot.is_open) else { return };
        for &(place, id) in &new {
            let found = match declared.ty {
                Type::Collection(kind, _) if kind.is_ordered() => {
                    Form::At.of([read.clone(), Term::word(place)])
                }
                Type::Collection(..) if new.len() == 1 => {
                    let old =
                        old.iter().flat_map(|it| self.plain(&it.1.into(), declared.ty.element()));
                    Form::Newcomer.of([read.clone(), Form::List.of(old)])
                }
                Type::Collection(..) => return,
                _ => present(read.clone(), declared),
            };
            if !self.objects.contains_key(&id) {
                self.name_new(state, id, found, held);
            }
        }
    }

    fn name_new(&mut self, state: &Configuration, id: ObjectId, found: Term, held: ClassId) {
        let Some(class) = state.object(id).map(|object| object.class) else { return };
        let Ok(found) = self.cast(found, held, Some(class)) else { return };
        let variable = match found {
            Term::Word(_) => found,
            _ => self.bind(&format!("new {}", self.model.class(class).name), found),
        };
        for (other, _) in state.objects().filter(|(_, other)| other.class == class) {
            if let Ok((other, _)) = self.variable(other) {
                self.push(Form::CheckDifferent.of([variable.clone(), other]));
            }
        }
        self.objects.insert(id, (variable, class));
    }

    fn read(&self, object: ObjectId, property: &Property) -> Written<Term> {
        let (variable, class) = self.variable(object)?;
        self.method(class, Purpose::Get(property.id), vec![variable])
    }

    pub(super) fn expect_outcome(
        &mut self,
        step: &Step,
        result: Option<&(Term, Declared)>,
        is_watched: bool,
    ) -> Written {
        if let (Some((variable, declared)), Some(slot)) = (result, &step.result)
            && !slot.is_open
        {
            self.expect(&step.after, variable.clone(), &slot.value, declared)?;
        }
        self.expect_states(step);
        if is_watched {
            self.expect_messages(step);
        }
        for (id, _) in step.before.objects().filter(|(id, _)| step.after.object(*id).is_none()) {
            if let Ok((variable, _)) = self.variable(id) {
                self.run(Form::Forget.of([variable]));
            }
        }
        for fact in self.facts(step).into_iter().filter(|fact| fact.has_changed) {
            self.expect(&step.after, fact.read, &fact.value, &fact.property.declared)?;
        }
        step.constraints.iter().for_each(|constraint| self.expect_constraint(constraint, result));
        Ok(())
    }

    /// Links that stay as they are get checked once, at the end.
    pub(super) fn expect_unchanged(&mut self, step: &Step, is_last: bool) {
        for Fact { read, property, value, has_changed } in self.facts(step) {
            if !has_changed
                && (is_last || property.role.is_none())
                && let Err(reason) = self.expect(&step.after, read, &value, &property.declared)
            {
                self.remark(&format!("`{}` is not checked: {reason}", property.name));
            }
        }
    }

    pub(super) fn expect_states(&mut self, step: &Step) {
        let vag = &self.case.vag;
        let Some(context) = vag.context.filter(|_| vag.kind == Kind::StateMachine) else { return };
        let is_context = |class| self.model.is_subclass(class, context.class);
        let first = step.after.objects().find(|it| is_context(it.1.class)).map(|it| it.0.into());
        let subject = step.call.as_ref().map(|call| call.0.clone()).or(first).unwrap_or_default();
        let read = self.plain(&subject, &Type::Object(context.class));
        if let Ok(read) = read.and_then(|it| self.method(context.class, Purpose::States, vec![it]))
            && !step.states.is_empty()
        {
            let states = step.states.iter().map(|&state| Term::text(&vag.element(state).label));
            self.expect_items(read, states.collect(), false);
        }
    }

    fn facts(&self, step: &Step) -> Vec<Fact<'a>> {
        let mut facts = Vec::new();
        for (id, object) in step.after.objects() {
            for (property, slot) in object.slots.iter().filter(|(_, slot)| !slot.is_open) {
                let has_changed = step.before.get(id, *property) != Some(slot);
                let property = self.model.property(*property);
                if let (true, Ok(read)) = (is_kept(self.model, property), self.read(id, property)) {
                    facts.push(Fact { read, property, value: slot.value.clone(), has_changed });
                }
            }
        }
        let earlier = self.statics(&step.before);
        for fact in self.statics(&step.after) {
            let (has_changed, (property, value)) = (!earlier.contains(&fact), fact);
            if let Ok(read) = self.method(property.id.class, Purpose::Get(property.id), vec![]) {
                facts.push(Fact { read, property, value, has_changed });
            }
        }
        facts
    }

    fn expect(
        &mut self,
        state: &Configuration,
        read: Term,
        value: &Value,
        declared: &Declared,
    ) -> Written {
        let statement = match value {
            Value::Null if declared.is_nullable() => Form::CheckNull.of([read]),
            // The model has not given it a value yet, so the code may hold any.
            Value::Null | Value::Invalid => return Ok(()),
            Value::Boolean(true) => Form::Check.of([present(read, declared)]),
            Value::Boolean(false) => Form::CheckNot.of([present(read, declared)]),
            Value::Collection(_) => {
                return self.expect_collection(state, read, value, &declared.ty);
            }
            Value::Data(data) => {
                let held = declared.ty.class().unwrap_or(data.class);
                let subject = self.cast(present(read, declared), held, Some(data.class))?;
                return data.fields.iter().try_for_each(|(property, value)| {
                    let read =
                        self.method(data.class, Purpose::Get(*property), vec![subject.clone()])?;
                    self.expect(state, read, value, &self.model.property(*property).declared)
                });
            }
            _ if declared.ty == Type::Real => {
                Form::CheckClose.of([present(read, declared), self.plain(value, &Type::Real)?])
            }
            _ => match self.literal(value, declared)? {
                same if same == read => return Ok(()),
                expected => Form::CheckEqual.of([read, expected]),
            },
        };
        self.push(statement);
        Ok(())
    }

    fn expect_collection(
        &mut self,
        state: &Configuration,
        read: Term,
        value: &Value,
        ty: &Type,
    ) -> Written {
        let (items, element) = (value.elements(), ty.element());
        let is_ordered = matches!(ty, Type::Collection(kind, _) if kind.is_ordered());
        if items.iter().all(|item| self.has_equal(item, element)) {
            let items = items.iter().map(|item| self.plain(item, element));
            self.expect_items(read, items.collect::<Written<_>>()?, is_ordered);
            return Ok(());
        }
        self.push(Form::CheckEqual.of([Form::Size.of([read.clone()]), integer(items.len())]));
        let each = Term::Word(self.names.fresh("each"));
        for (place, item) in items.iter().enumerate() {
            if is_ordered {
                let read = Form::At.of([read.clone(), Term::word(place)]);
                self.expect(state, read, item, &Declared::plain(element.clone()))?;
            } else if let Some(test) = self.resembles(state, each.clone(), item, element) {
                self.push(Form::Check.of([Form::Exists.of([read.clone(), each.clone(), test])]));
            }
        }
        Ok(())
    }

    fn expect_items(&mut self, read: Term, items: Vec<Term>, is_ordered: bool) {
        self.push(match items.len() {
            0 => Form::CheckEmpty.of([read]),
            count if count == 1 || is_ordered => Form::CheckEqual.of([read, Form::List.of(items)]),
            _ => Form::CheckEqual.of([read, Form::List.of(items)].map(|it| Form::Bag.of([it]))),
        });
    }

    /// Whether a literal is equal to just what the code may hold for this value.
    pub(super) fn has_equal(&self, value: &Value, ty: &Type) -> bool {
        match value {
            Value::Object(object) => self.objects.contains_key(object),
            Value::Data(_) | Value::Collection(_) => false,
            _ => *ty != Type::Real,
        }
    }

    /// A test that tells an element by what it holds, where there is nothing to compare it with.
    fn resembles(
        &self,
        state: &Configuration,
        read: Term,
        value: &Value,
        ty: &Type,
    ) -> Option<Term> {
        let (class, fields): (_, Vec<_>) = match value {
            _ if self.has_equal(value, ty) => {
                return Some(Form::Equal.of([read, self.plain(value, ty).ok()?]));
            }
            Value::Data(data) => (data.class, data.fields.iter().map(|it| (it.0, &it.1)).collect()),
            Value::Object(id) => {
                let object = state.object(*id)?;
                let is_told = |slot: &Slot| {
                    !slot.is_open
                        && slot.value.as_object().is_none_or(|it| self.objects.contains_key(&it))
                };
                let slots = object.slots.iter().filter(|it| is_told(&it.1));
                (object.class, slots.map(|it| (it.0, &it.1.value)).collect())
            }
            Value::Collection(_) => return None,
            _ => return Some(Form::IsClose.of([read, self.plain(value, ty).ok()?])),
        };
        let subject = self.cast(read, ty.class()?, Some(class)).ok()?;
        let tests = fields.into_iter().filter_map(|(property, value)| {
            let declared = &self.model.property(property).declared;
            let read = self.method(class, Purpose::Get(property), vec![subject.clone()]).ok()?;
            self.resembles(
                state,
                Some(read).filter(|_| !declared.is_nullable())?,
                value,
                &declared.ty,
            )
        });
        tests.reduce(|left, right| Form::And.of([left, right]))
    }
}

pub(super) fn present(read: Term, declared: &Declared) -> Term {
    if declared.is_nullable() { Form::Present.of([read]) } else { read }
}
