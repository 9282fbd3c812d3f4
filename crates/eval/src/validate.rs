//! Checks a configuration against invariants, multiplicities and integer ranges.

use oclave_model::ir::{
    Class, ClassId, Classes, Declared, Expr, ExprKind, Model, Multiplicity, Property, Rule,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Configuration, Evaluator, Limit, ObjectId, Slot, Value, Violation, is_data_type};

/// The broken rules, object by object. An invariant that does not mention `self` is reported once.
pub fn validate(model: &Model, configuration: &Configuration) -> Result<Vec<Violation>, Unchecked> {
    Validator::new(model).check(configuration)
}

/// A rule whose evaluation went past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unchecked {
    pub rule: Rule,
    pub limit: Limit,
}

impl From<Unchecked> for Limit {
    fn from(unchecked: Unchecked) -> Self {
        unchecked.limit
    }
}

/// Keep one to check many configurations of one model.
pub struct Validator<'m> {
    model: &'m Model,
    plans: FxHashMap<ClassId, Plan<'m>>,
}

/// What to check on each instance of one class.
struct Plan<'m> {
    /// In the order of an object's slots, and whether each holds instances of a data type.
    stored: Vec<(&'m Property, bool)>,
    derived: Vec<&'m Property>,
    invariants: Vec<Invariant<'m>>,
}

struct Invariant<'m> {
    rule: Rule,
    expr: &'m Expr,
    mentions_self: bool,
}

impl<'m> Plan<'m> {
    fn new(model: &'m Model, class: &Class) -> Self {
        let holds_data = |property: &Property| {
            property.declared.ty.class().is_some_and(|class| is_data_type(model, class))
        };
        let stored = crate::stored_properties(model, class.id).map(|it| (it, holds_data(it)));
        let mut derived = model.all_properties(class.id);
        derived.retain(|property| {
            let Declared { multiplicity, range, .. } = property.declared;
            let is_counted = property.role.is_some() || property.declared.is_collection();
            property.is_derived
                && model.derivation(class.id, property.id).is_some()
                && (is_counted && multiplicity != Multiplicity::MANY || range.is_some())
        });
        let invariants = model.inherited_rules(class.id).flat_map(|(owner, rules)| {
            rules.invariants.iter().zip(0..).map(move |(clause, index)| {
                let mut mentions_self = false;
                clause
                    .expr
                    .walk(&mut |it| mentions_self |= matches!(it.kind, ExprKind::Variable(_)));
                Invariant { rule: Rule::Invariant(owner, index), expr: &clause.expr, mentions_self }
            })
        });
        Self { stored: stored.collect(), derived, invariants: invariants.collect() }
    }
}

impl<'m> Validator<'m> {
    pub fn new(model: &'m Model) -> Self {
        let plans = model.classes().map(|class| (class.id, Plan::new(model, class)));
        Self { model, plans: plans.collect() }
    }

    pub fn check(&self, configuration: &Configuration) -> Result<Vec<Violation>, Unchecked> {
        let evaluator = Evaluator::new(self.model, configuration);
        let mut check = Check {
            plans: &self.plans,
            evaluator: if configuration.created() > 2 { evaluator.repeating() } else { evaluator },
            owner: None,
            checked_once: FxHashSet::default(),
            violations: Vec::new(),
        };
        for (property, slot) in configuration.statics() {
            check.property(self.model.property(property), slot, &Value::Null, true)?;
        }
        for (id, object) in configuration.objects() {
            check.owner = Some(id);
            let plan = &self.plans[&object.class];
            let subject = Slot::from(id);
            for (&(property, holds_data), (_, slot)) in plan.stored.iter().zip(&object.slots) {
                check.property(property, slot, &subject.value, holds_data)?;
            }
            check.computed(plan, subject)?;
        }
        Ok(check.violations)
    }
}

struct Check<'a> {
    plans: &'a FxHashMap<ClassId, Plan<'a>>,
    evaluator: Evaluator<'a>,
    owner: Option<ObjectId>,
    checked_once: FxHashSet<Rule>,
    violations: Vec<Violation>,
}

impl<'a> Check<'a> {
    #[inline]
    fn property(
        &mut self,
        property: &Property,
        slot: &Slot,
        subject: &Value,
        may_hold_data: bool,
    ) -> Result<(), Unchecked> {
        if !has_multiplicity(&slot.value, &property.declared) {
            self.report(Rule::Multiplicity(property.id), subject, slot.is_open);
        }
        if out_of_range(&slot.value, &property.declared).is_some() {
            self.report(Rule::Range(property.id), subject, slot.is_open);
        }
        if may_hold_data { self.data_in(slot) } else { Ok(()) }
    }

    fn data_in(&mut self, slot: &Slot) -> Result<(), Unchecked> {
        for value in slot.value.elements() {
            let Value::Data(data) = value else { continue };
            let plan = &self.plans[&data.class];
            let held = |value: &Value| Slot { value: value.clone(), is_open: slot.is_open };
            for (&(property, holds_data), (_, field)) in plan.stored.iter().zip(&data.fields) {
                // A value has no links back to whatever holds it.
                if property.role.is_none() || holds_data {
                    self.property(property, &held(field), value, holds_data)?;
                }
            }
            self.computed(plan, held(value))?;
        }
        Ok(())
    }

    fn computed(&mut self, plan: &'a Plan<'a>, subject: Slot) -> Result<(), Unchecked> {
        let frame = [subject];
        let subject = &frame[0].value;
        for property in &plan.derived {
            let rule = Rule::Multiplicity(property.id);
            let slot = self.evaluator.read_property(subject.clone(), property.id);
            self.property(
                property,
                &slot.map_err(|limit| Unchecked { rule, limit })?,
                subject,
                false,
            )?;
        }
        for &Invariant { rule, expr, mentions_self } in &plan.invariants {
            if mentions_self || self.checked_once.insert(rule) {
                let result = self.evaluator.evaluate_under(expr, &frame, &[]);
                let result = result.map_err(|limit| Unchecked { rule, limit })?;
                if !result.value.is_true() {
                    self.report(
                        rule,
                        if mentions_self { subject } else { &Value::Null },
                        result.is_open,
                    );
                }
            }
        }
        Ok(())
    }

    fn report(&mut self, rule: Rule, subject: &Value, is_open: bool) {
        let subject = subject.clone();
        self.violations.push(Violation { rule, object: self.owner, subject, is_open });
    }
}

/// `invalid` has no multiplicity at all.
#[inline]
pub fn has_multiplicity(value: &Value, declared: &Declared) -> bool {
    match value {
        Value::Invalid => false,
        Value::Collection(_) if !declared.is_collection() => true,
        _ => declared.multiplicity.allows(value.elements().len()),
    }
}

/// The value, or its first element, that does not fit a sized integer.
#[inline]
pub fn out_of_range<'v>(value: &'v Value, declared: &Declared) -> Option<&'v Value> {
    let (least, greatest) = declared.range?;
    value.elements().iter().find(|element| match element {
        Value::Integer(number) => !(least..=greatest).contains(&i128::from(*number)),
        Value::BigInteger(number) => {
            !i128::try_from(&**number).is_ok_and(|number| (least..=greatest).contains(&number))
        }
        _ => false,
    })
}
