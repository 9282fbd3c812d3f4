//! The parts of one step of a trace in OCL, leaving out whatever the model does not fix.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use itertools::Itertools;
use oclave_eval::run::{Step, Trace};
use oclave_eval::{Configuration, ObjectId, Value};
use oclave_flow::{Guard, Stimulus, Vag};
use oclave_model::ir::{
    Builtin, ClassId, Classes, ExprKind, Model, OperationId, Property, PropertyId, Type,
};
use oclave_syntax::suite::quote_name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::population::is_one_sided;

/// Where a method gives `None`, there is an object that no expression singles out.
pub struct Wording<'a> {
    model: &'a Model,
    vag: &'a Vag,
    start: &'a Configuration,
    step: &'a Step,
    /// The attributes that some path of the behaviour writes.
    at_stake: Rc<OnceCell<FxHashSet<PropertyId>>>,
}

/// How a test can say each object: by its name, or by navigating to one that the run has made.
type Paths = FxHashMap<ObjectId, String>;

impl<'a> Wording<'a> {
    pub fn new(model: &'a Model, vag: &'a Vag, trace: &'a Trace, step: usize) -> Self {
        Self {
            model,
            vag,
            start: &trace.steps[0].before,
            step: &trace.steps[step],
            at_stake: Rc::default(),
        }
    }

    /// For another step of the same trace. It shares what is known of the graph, which may be large.
    pub fn at(&self, step: &'a Step) -> Self {
        Self { step, at_stake: self.at_stake.clone(), ..*self }
    }

    /// Each object and static value of the start configuration.
    pub fn given(&self) -> Vec<String> {
        let paths = self.paths(self.start, None);
        let mut items = Vec::new();
        for (id, object) in self.start.objects() {
            let stated = object.slots.iter().filter(|(property, slot)| {
                self.is_stated(id, self.model.property(*property), &slot.value)
            });
            let values = stated.filter_map(|(property, slot)| {
                Some(format!("{} = {}", self.name(*property), self.literal(&slot.value, &paths)?))
            });
            let values = Some(values.format(", ").to_string())
                .filter(|values| !values.is_empty())
                .map(|values| format!(" {{ {values} }}"));
            items.push(format!(
                "{} : {}{}",
                paths[&id],
                self.class_name(object.class),
                values.unwrap_or_default()
            ));
        }
        for (property, slot) in self.start.statics().filter(|(id, _)| !self.is_constant(*id)) {
            items.extend(self.static_value(property, &slot.value, &paths));
        }
        items
    }

    fn static_value(&self, property: PropertyId, value: &Value, paths: &Paths) -> Option<String> {
        Some(format!(
            "{}::{} = {}",
            self.class_name(property.class),
            self.name(property),
            self.literal(value, paths)?
        ))
    }

    fn is_constant(&self, property: PropertyId) -> bool {
        self.model.property(property).is_read_only
            && self.model.default_value(property.class, property).is_some()
    }

    /// A link is written once, at the end that says most: an ordered one, a single one, or the earlier.
    fn is_stated(&self, owner: ObjectId, property: &Property, value: &Value) -> bool {
        let is_absent =
            value.is_null() || value.as_collection().is_some_and(|items| items.items().is_empty());
        let Some(role) = &property.role else {
            let class = self.start.object(owner).map_or(property.id.class, |object| object.class);
            return !is_absent || self.model.default_value(class, property.id).is_some();
        };
        let rank = |end: &Property| {
            let is_ordered =
                matches!(end.declared.ty, Type::Collection(kind, _) if kind.is_ordered());
            (is_ordered, !end.declared.is_collection(), end.declared.multiplicity.lower)
        };
        let (own, other) = (rank(property), rank(self.model.property(role.opposite)));
        let is_earlier =
            || value.as_object().map_or(property.id <= role.opposite, |partner| owner <= partner);
        let is_first = own.0 || own > other || own == other && is_earlier();
        !is_absent && (is_first || is_one_sided(self.model, self.start, (owner, property), value))
    }

    /// The test's own call.
    pub fn stimulus(&self) -> Option<String> {
        let Guard::Stimulus(Stimulus::Call { operation, .. }) =
            &self.vag.graph[self.step.stimulus?].guard
        else {
            return None;
        };
        let (target, arguments) = self.step.call.as_ref()?;
        self.call(target, *operation, arguments.iter(), &self.paths(&self.step.before, None))
    }

    /// A value that the run is given.
    pub fn supplied(&self, value: &Value) -> Option<String> {
        self.literal(value, &self.paths(&self.step.before, None))
    }

    /// Also `None` if the model leaves a receiver or an argument open.
    pub fn messages(&self) -> Option<Vec<String>> {
        let (paths, sent) = (self.paths_after(), self.step.messages.iter());
        let calls = sent.map(|it| {
            self.call(
                &it.receiver.value,
                it.operation,
                it.arguments.iter().map(|slot| &slot.value),
                &paths,
            )
        });
        calls.collect::<Option<Vec<_>>>().filter(|_| self.step.has_fixed_messages())
    }

    /// The result, what changed, and what the behaviour can change but here does not.
    pub fn outcome(&self) -> Vec<String> {
        let (step, paths) = (self.step, self.paths_after());
        let mut facts = Vec::new();
        let result = step
            .result
            .as_ref()
            .filter(|result| !result.is_open)
            .and_then(|result| self.literal(&result.value, &paths));
        facts.extend(result.map(|result| {
            if result == "result" {
                "result.oclIsNew()".into()
            } else {
                format!("result = {result}")
            }
        }));
        let at_stake = self.at_stake.get_or_init(|| {
            let mut at_stake = crate::written_properties(self.model, self.vag);
            at_stake.retain(|&property| self.model.property(property).role.is_none());
            at_stake
        });
        let receivers = step
            .messages
            .iter()
            .map(|it| &it.receiver.value)
            .chain(step.call.as_ref().map(|(target, _)| target));
        let involved: FxHashSet<_> = receivers.filter_map(Value::as_object).collect();
        for (id, object) in step.after.objects() {
            for (property, slot) in object.slots.iter().filter(|(_, slot)| !slot.is_open) {
                let is_changed =
                    step.before.get(id, *property).is_none_or(|before| before.value != slot.value);
                if is_changed && !self.is_implied(id, *property, &paths)
                    || at_stake.contains(property) && involved.contains(&id)
                {
                    let fact = paths
                        .get(&id)
                        .zip(self.literal(&slot.value, &paths))
                        .map(|(path, value)| (format!("{path}.{}", self.name(*property)), value));
                    facts.extend(fact.map(|(left, right)| {
                        if left == right {
                            format!("{left}.oclIsNew()")
                        } else {
                            format!("{left} = {right}")
                        }
                    }));
                }
            }
        }
        for (property, slot) in step
            .after
            .statics()
            .filter(|(id, slot)| !slot.is_open && step.before.get_static(*id) != Some(slot))
        {
            facts.extend(self.static_value(property, &slot.value, &paths));
        }
        for (id, object) in step
            .before
            .objects()
            .filter(|(id, _)| step.after.object(*id).is_none() && self.start.object(*id).is_some())
        {
            facts.push(format!(
                "{}.allInstances()->excludes({})",
                self.class_name(object.class),
                paths[&id]
            ));
        }
        let is_loose = |kind: &ExprKind| {
            matches!(
                kind,
                ExprKind::Builtin(Builtin::Or | Builtin::Xor | Builtin::Implies, _)
                    | ExprKind::Let { .. }
            )
        };
        let shown = step.constraints.iter().map(|it| (it.display(self.model), is_loose(&it.kind)));
        facts.extend(
            shown.map(
                |(text, is_loose)| if is_loose { format!("({text})") } else { text.to_string() },
            ),
        );
        facts
    }

    /// A to-many role changes in step with its single opposite, which says the same more briefly.
    fn is_implied(&self, owner: ObjectId, property: PropertyId, paths: &Paths) -> bool {
        let end = self.model.property(property);
        let is_unordered =
            matches!(end.declared.ty, Type::Collection(kind, _) if !kind.is_ordered());
        let mirrors = end
            .role
            .as_ref()
            .is_some_and(|role| !self.model.property(role.opposite).declared.is_collection());
        let members =
            self.step.after.get(owner, property).map_or(&[][..], |slot| slot.value.elements());
        is_unordered
            && mirrors
            && members.iter().filter_map(Value::as_object).all(|member| paths.contains_key(&member))
    }

    fn paths_after(&self) -> Paths {
        self.paths(
            &self.step.after,
            self.step.result.as_ref().and_then(|result| result.value.as_object()),
        )
    }

    fn paths(&self, configuration: &Configuration, result: Option<ObjectId>) -> Paths {
        let mut paths: Paths = self
            .start
            .objects()
            .map(|(id, object)| (id, quote_name(&object.name).into_owned()))
            .collect();
        if configuration.created() == self.start.created() {
            return paths;
        }
        if let Some(result) = result {
            paths.entry(result).or_insert_with(|| "result".into());
        }
        // Single roles read best, so collections get their turn only when those run out.
        for through_collections in [false, true] {
            let mut pending: VecDeque<_> = paths.keys().copied().sorted().collect();
            while let Some(id) = pending.pop_front() {
                for (property, slot) in
                    configuration.object(id).into_iter().flat_map(|object| &object.slots)
                {
                    let base = format!("{}.{}", paths[&id], self.name(*property));
                    for (reached, path) in self.members(&slot.value, base, through_collections) {
                        if let std::collections::hash_map::Entry::Vacant(entry) =
                            paths.entry(reached)
                        {
                            entry.insert(path);
                            pending.push_back(reached);
                        }
                    }
                }
            }
        }
        paths
    }

    /// The objects in a property that an expression can single out.
    fn members(
        &self,
        value: &Value,
        base: String,
        through_collections: bool,
    ) -> Vec<(ObjectId, String)> {
        let objects = || value.elements().iter().filter_map(Value::as_object);
        match value {
            Value::Object(object) => vec![(*object, base)],
            Value::Collection(items) if through_collections && items.kind().is_ordered() => {
                objects()
                    .zip(1..)
                    .map(|(object, place)| (object, format!("{base}->at({place})")))
                    .collect()
            }
            Value::Collection(_) if through_collections => {
                let (given, made): (Vec<_>, Vec<_>) =
                    objects().partition(|object| self.start.object(*object).is_some());
                let others = given
                    .iter()
                    .filter_map(|&it| self.start.object(it))
                    .map(|it| format!("->excluding({})", quote_name(&it.name)));
                let [only] = made[..] else { return Vec::new() };
                vec![(only, format!("{base}{}->any(true)", others.format("")))]
            }
            _ => Vec::new(),
        }
    }

    fn call<'v>(
        &self,
        target: &Value,
        operation: OperationId,
        arguments: impl Iterator<Item = &'v Value>,
        paths: &Paths,
    ) -> Option<String> {
        let arguments =
            arguments.map(|argument| self.literal(argument, paths)).collect::<Option<Vec<_>>>()?;
        let target = paths.get(&target.as_object()?)?;
        Some(format!(
            "{target}.{}({})",
            quote_name(&self.model.operation(operation).name),
            arguments.join(", ")
        ))
    }

    fn literal(&self, value: &Value, paths: &Paths) -> Option<String> {
        match value {
            Value::Object(object) => paths.get(object).cloned(),
            Value::Collection(items) => {
                let parts = items
                    .items()
                    .iter()
                    .map(|item| self.literal(item, paths))
                    .collect::<Option<Vec<_>>>()?;
                Some(format!("{:?}{{{}}}", items.kind(), parts.join(", ")))
            }
            _ => Some(value.display(self.model, self.start).to_string()),
        }
    }

    fn name(&self, property: PropertyId) -> std::borrow::Cow<'a, str> {
        quote_name(&self.model.property(property).name)
    }

    fn class_name(&self, class: ClassId) -> String {
        self.model.class(class).name.split("::").map(quote_name).join("::")
    }
}
