//! Invariants, multiplicities and ranges, as the evaluator validates them.

use std::collections::BTreeMap;

use oclave_eval::{is_data_type, stored_properties};
use oclave_model::ir::{ClassId, Classes, Declared, Multiplicity, Property, PropertyId, Rule};

use super::{NO_OBJECT, State, is_link_of_data, opposite};
use crate::encode::collection::Item;
use crate::encode::value::Shape;
use crate::encode::{Encoder, Symbolic};
use crate::term::{Sort, Term};

type Rules = Vec<(Rule, Term)>;

impl Encoder<'_> {
    /// Whether each rule holds in a later state, in order of rule. Rules that no write can have touched
    /// hold as they did at the start, and are left out.
    pub fn rules(&mut self, state: State) -> Vec<(Rule, Term)> {
        let (model, changes) = (self.model, self.changes(state));
        let mut rules = Vec::new();
        for class in model.classes() {
            for property in class.properties.iter().filter(|it| it.is_static && !it.is_derived) {
                if self.is_touched(Rule::Multiplicity(property.id), &changes) {
                    rules.extend(self.property_rules(&Symbolic::NULL, property, state));
                }
            }
            if class.is_instantiable() && !is_data_type(model, class.id) {
                let mut checks = checks(self, class.id);
                if !changes.created.contains(&class.id) {
                    checks.retain(|&check| self.is_touched(check, &changes));
                }
                for check in checks {
                    rules.extend(self.on_instances(class.id, check, state));
                }
            }
        }
        self.merged(rules)
    }

    /// Ends the encoding: makes the rest of the start state, and gives the rules that it must keep.
    /// `reach` is how many times over they may bring in more; only a refutation can do with some of them.
    pub(crate) fn start_rules(&mut self, reach: usize) -> Rules {
        let (model, start) = (self.model, self.start());
        self.settle_notes();
        let (mut rules, mut done) = (Vec::new(), rustc_hash::FxHashSet::default());
        // Each rule may bring in more classes, associations and static properties.
        for _ in 0..=reach {
            let mut pending = Vec::new();
            for &class in self.world.active.keys().filter(|&&class| !is_data_type(model, class)) {
                let checks = checks(self, class).into_iter().filter(|&it| self.is_needed(it));
                pending.extend(checks.map(|check| (Some(class), check)));
            }
            let statics = self.world.start_values.keys().filter(|key| key.1 == NO_OBJECT);
            pending.extend(statics.map(|key| (None, Rule::Multiplicity(key.0))));
            pending.retain(|&check| done.insert(check));
            if pending.is_empty() || self.is_too_large() {
                break;
            }
            for check in pending {
                rules.extend(match check {
                    (Some(class), check) => self.on_instances(class, check, start),
                    (None, Rule::Multiplicity(id)) => {
                        self.property_rules(&Symbolic::NULL, model.property(id), start)
                    }
                    (None, _) => Vec::new(),
                });
                self.settle_notes();
            }
        }
        if !self.is_bounded() {
            rules.extend(self.link_counts());
        }
        self.merged(rules)
    }

    /// An optional role that nothing reads can stay empty.
    fn is_needed(&self, check: Rule) -> bool {
        let Rule::Multiplicity(id) = check else { return true };
        let property = self.model.property(id);
        opposite(self.model, property).is_none()
            || property.is_derived
            || property.declared.multiplicity.lower > 0
            || self.world.used_roles.contains(&id)
    }

    fn merged(&self, rules: Rules) -> Rules {
        let mut merged = BTreeMap::<Rule, Vec<Term>>::new();
        rules.into_iter().for_each(|(rule, holds)| merged.entry(rule).or_default().push(holds));
        let merged = merged.into_iter().map(|(rule, parts)| (rule, self.terms.all(parts)));
        merged.filter(|rule| rule.1 != Term::TRUE).collect()
    }

    fn on_instances(&mut self, class: ClassId, check: Rule, state: State) -> Rules {
        let Some(items) = self.own_instances(class, state) else {
            return vec![(check, self.any_truth())];
        };
        items.iter().flat_map(|item| self.on_each(item, check, state)).collect()
    }

    fn on_each(&mut self, item: &Item, check: Rule, state: State) -> Rules {
        let (terms, own) =
            (self.terms, self.for_item(item, |this| this.check(&item.element, check, state)));
        own.into_iter()
            .map(|(rule, holds)| (rule, terms.not(item.some(terms, terms.not(holds)))))
            .collect()
    }

    /// A property's check stands for all the rules on its value.
    fn check(&mut self, subject: &Symbolic, check: Rule, state: State) -> Rules {
        match check {
            Rule::Invariant(class, index) => {
                let invariant = &self.model.rules(class).invariants[index as usize].expr;
                let outer = self.rule.replace(check);
                let value = self.expression(invariant, std::slice::from_ref(subject), state, state);
                self.rule = outer;
                vec![(check, self.is_true(&value))]
            }
            Rule::Multiplicity(id) => self.property_rules(subject, self.model.property(id), state),
            _ => Vec::new(),
        }
    }

    fn property_rules(&mut self, subject: &Symbolic, property: &Property, state: State) -> Rules {
        let (value, declared) = (self.get(state, subject, property.id), &property.declared);
        let mut rules = vec![
            (Rule::Multiplicity(property.id), self.has_multiplicity(&value, declared)),
            (Rule::Range(property.id), self.is_in_range(&value, declared)),
        ];
        if !property.is_derived {
            rules.extend(self.data_rules(&value, declared, state));
        }
        rules
    }

    /// The rules of the instances of data types in a value.
    pub(in crate::encode) fn data_rules(
        &mut self,
        value: &Symbolic,
        declared: &Declared,
        state: State,
    ) -> Rules {
        let terms = self.terms;
        let Some(held) = declared.ty.class().filter(|&class| is_data_type(self.model, class))
        else {
            return Vec::new();
        };
        let Some(members) = self.members(value) else {
            return checks(self, held).into_iter().map(|check| (check, self.any_truth())).collect();
        };
        let mut rules = Vec::new();
        for item in members.renamed_items(terms) {
            let Shape::Record(record) = &item.element.shape else { continue };
            let element = Symbolic::from(item.element.shape.clone());
            let defined = Item { element, ..item.only_if(terms, terms.not(item.element.null)) };
            for check in checks(self, record.class.unwrap_or(held)) {
                rules.extend(self.on_each(&defined, check, state));
            }
        }
        rules
    }

    pub(in crate::encode) fn has_multiplicity(
        &mut self,
        value: &Symbolic,
        declared: &Declared,
    ) -> Term {
        let (terms, Multiplicity { lower, upper }) = (self.terms, declared.multiplicity);
        let mut conditions = vec![terms.not(self.is_invalid(value))];
        if declared.multiplicity != Multiplicity::MANY
            && (declared.is_collection() || !matches!(value.shape, Shape::Collection(_)))
        {
            let size = self.size(value);
            conditions.push(terms.less_or_equal(terms.integer(lower), size));
            conditions.extend(upper.map(|upper| terms.less_or_equal(size, terms.integer(upper))));
        }
        terms.all(conditions)
    }

    /// Whether a value fits the sized integer that it is declared as, if it is.
    pub fn is_in_range(&self, value: &Symbolic, declared: &Declared) -> Term {
        let terms = self.terms;
        let Some((least, greatest)) = declared.range else { return Term::TRUE };
        let overflows = |element: &Symbolic| {
            let fits =
                |number| terms.between(terms.integer(least), number, terms.integer(greatest));
            Some(terms.not(terms.or(element.null, element.as_number().map_or(Term::TRUE, fits))))
        };
        let outside = self.members(value).and_then(|members| self.filtered(&members, overflows));
        outside.map_or_else(|| self.any_truth(), |outside| outside.is_empty(terms))
    }

    /// Each end of an association bounds the number of its links by the number of objects at the other.
    fn link_counts(&mut self) -> Rules {
        let (terms, model, start) = (self.terms, self.model, self.start());
        let (mut rules, mut links) = (Vec::new(), BTreeMap::<PropertyId, Term>::new());
        for id in self.world.used_roles.clone() {
            let role = model.property(id);
            let Some(opposite) = opposite(model, role) else { continue };
            let count =
                *links.entry(id.min(opposite.id)).or_insert_with(|| terms.variable(Sort::Integer));
            let owners = self.instances(id.class, start);
            let owners = self.size(&owners);
            let times = |bound: u32| terms.multiply(terms.integer(bound), owners);
            let Multiplicity { lower, upper } = role.declared.multiplicity;
            let at_most =
                upper.map_or(Term::TRUE, |upper| terms.less_or_equal(count, times(upper)));
            let at_least =
                if lower > 0 { terms.less_or_equal(times(lower), count) } else { Term::TRUE };
            rules.push((Rule::Multiplicity(id), terms.and(at_least, at_most)));
        }
        rules
    }
}

/// What is checked on each instance of a class.
fn checks(encoder: &Encoder, class: ClassId) -> Vec<Rule> {
    let model = encoder.model;
    let stored = stored_properties(model, class).filter(|it| !is_link_of_data(model, it));
    let derived = model.all_properties(class).into_iter().filter(|property| {
        let Declared { multiplicity, range, .. } = property.declared;
        let is_counted = property.role.is_some() || property.declared.is_collection();
        property.is_derived
            && model.derivation(class, property.id).is_some()
            && (is_counted && multiplicity != Multiplicity::MANY || range.is_some())
    });
    let invariants = model.inherited_rules(class).flat_map(|(owner, rules)| {
        (0..rules.invariants.len() as u32).map(move |index| Rule::Invariant(owner, index))
    });
    stored
        .chain(derived)
        .map(|property| Rule::Multiplicity(property.id))
        .chain(invariants)
        .collect()
}
