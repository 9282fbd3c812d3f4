//! `invalid` for a class diagram: configurations that break one invariant or multiplicity.

use oclave_flow::key_of;
use oclave_model::Symbol;
use oclave_model::ir::{Builtin, Class, Expr, Multiplicity, Property, Rule};

use super::partitions::{Partition, categories};
use super::sizes::Sizes;
use super::terms::{conjuncts, connected, words_of};
use super::{Demand, Structure, this};
use crate::{Breach, Goal, Population, Way};

pub(super) fn demands(structure: &Structure<'_>) -> Vec<Demand> {
    let mut demands = Vec::new();
    for class in structure.classes() {
        let partitions = categories(structure, class).into_iter().flatten();
        let forbidden = partitions.filter_map(|it| Some((it.breaks?, it)));
        for (rule, partition) in forbidden.chain(compound_breaches(structure, class)) {
            let attribute = partition.attribute.map(Symbol::Property);
            demands.push(Demand {
                key: partition.key(class),
                about: attribute.into_iter().chain([Symbol::Class(class.id)]).collect(),
                description: format!("`{}` is refused where {}", class.name, partition.words),
                goal: Goal::Break(Breach {
                    rule,
                    way: Way::Having(Population {
                        needs: Vec::from_iter(partition.needs),
                        ..Population::of(class.id, partition.condition)
                    }),
                }),
            });
        }
        for attribute in class.properties.iter().filter(|it| it.role.is_none() && !it.is_static) {
            let sizes = outside(attribute).filter(|_| attribute.declared.is_collection());
            demands.extend(sizes.map(|size| wrong_size(structure, attribute, size)));
        }
    }
    for (end, opposite) in structure.ends() {
        // Code can only try to give a single role a second object through the other end.
        let can_overfill = opposite.role.as_ref().is_some_and(|role| role.is_navigable);
        let sizes =
            outside(end).filter(|&it| it == 0 || end.declared.is_collection() || can_overfill);
        demands.extend(sizes.map(|size| wrong_size(structure, end, size)));
    }
    demands
}

/// What an invariant joins with `or`, `implies` and the like forbids no partition by itself.
fn compound_breaches(structure: &Structure<'_>, class: &Class) -> Vec<(Rule, Partition)> {
    let mut breaches = Vec::new();
    for (clause, index) in structure.model.rules(class.id).invariants.iter().zip(0..) {
        for conjunct in conjuncts(&clause.expr).into_iter().filter(|it| connected(it).is_some()) {
            let words = words_of(conjunct, clause, structure.model);
            let is_false = Expr::test(Builtin::Not, [conjunct.clone()]);
            breaches.push((
                Rule::Invariant(class.id, index),
                Partition::new(&words, "false", is_false),
            ));
        }
    }
    breaches
}

/// The sizes just outside a stored property's multiplicity.
fn outside(property: &Property) -> impl Iterator<Item = u32> {
    let Multiplicity { lower, upper } = property.declared.multiplicity;
    let sizes = [lower.checked_sub(1), upper.and_then(|upper| upper.checked_add(1))];
    sizes.into_iter().flatten().filter(|_| !property.is_derived)
}

fn wrong_size(structure: &Structure<'_>, property: &Property, size: u32) -> Demand {
    let (class, owner) = (property.id.class, structure.class_name(property));
    let way = if size > 0 && !property.declared.is_collection() {
        Way::Overfilling
    } else {
        let condition = Sizes::exactly(size).of(this(class).navigate(property));
        let needs = Vec::from_iter(property.declared.ty.class().map(|held| (held, size)));
        Way::Having(Population { needs, ..Population::of(class, condition) })
    };
    Demand {
        key: format!("{}_{}_{size}", key_of(owner), key_of(&property.name)),
        about: vec![Symbol::Property(property.id), Symbol::Class(class)],
        description: format!("`{owner}` is refused where it has {size} `{}`", property.name),
        goal: Goal::Break(Breach { rule: Rule::Multiplicity(property.id), way }),
    }
}
