//! `aem`: each representative pair of sizes at the two ends of an association.

use itertools::iproduct;
use oclave_flow::key_of;
use oclave_model::Symbol;
use oclave_model::ir::{Builtin, Expr, ExprKind, Iteration, Property, Type, Variable};
use rustc_hash::FxHashSet;

use super::sizes::{Sizes, partition};
use super::{Demand, Structure, this};
use crate::{Goal, Population, Specimen};

/// An end of an association, with one partition of its multiplicity.
#[derive(Clone, Copy)]
struct Side<'a> {
    end: &'a Property,
    sizes: Sizes,
    /// The multiplicity allows one size, so there is nothing to ask of this end.
    is_fixed: bool,
}

pub(super) fn demands(structure: &Structure<'_>) -> Vec<Demand> {
    let mut done = FxHashSet::default();
    let mut demands = Vec::new();
    for (end, opposite) in structure.ends().filter(|it| done.insert(it.0.id.min(it.1.id))) {
        let sides = |end| sides(end, structure.many);
        let pairs = iproduct!(sides(end), sides(opposite));
        demands.extend(pairs.map(|(left, right)| demand(structure, [right, left])));
    }
    demands
}

fn demand(structure: &Structure<'_>, mut sides: [Side<'_>; 2]) -> Demand {
    sides.sort_by_key(|side| side.is_fixed);
    let [one, other] = sides;
    let owner = |side: Side<'_>| structure.class_name(side.end);
    let words =
        |side: Side<'_>| format!("`{}` has {} `{}`", owner(side), side.sizes, side.end.name);
    let key = |side: Side<'_>| format!("{}_{}", key_of(&side.end.name), side.sizes.key());
    let specimen = |side: Side<'_>| Specimen {
        class: side.end.id.class,
        condition: side.sizes.of(this(side.end.id.class).navigate(side.end)),
    };
    let is_linked = sides.iter().all(|side| side.sizes.least() > 0);
    let (specimens, joint) = match (other.is_fixed, is_linked) {
        (true, _) => (vec![specimen(one)], "and any"),
        (false, true) => (vec![linked(specimen(one), one.end, other)], "and a linked"),
        (false, false) => (vec![specimen(one), specimen(other)], "and some"),
    };
    // One more than the role holds, for the object that is not in it.
    let needs = [(other, one), (one, other)]
        .map(|(owned, holder)| (owned.end.id.class, holder.sizes.least().saturating_add(1)));
    let about = sides.map(|side| Symbol::Property(side.end.id));
    Demand {
        key: format!("{}_{}_with_{}", key_of(owner(one)), key(one), key(other)),
        about: about
            .into_iter()
            .chain(sides.map(|side| Symbol::Class(side.end.id.class)))
            .collect(),
        description: format!("some {}, {joint} {}", words(one), words(other)),
        goal: Goal::Have(Population { specimens, needs: needs.to_vec(), forbidden_by: None }),
    }
}

/// Also asks that one of the objects in the specimen's `role` is as `far` says.
fn linked(specimen: Specimen, role: &Property, far: Side<'_>) -> Specimen {
    let partners = this(specimen.class).navigate(role);
    let is_linked = if role.declared.is_collection() {
        let variable = Variable { slot: 0, name: "partner".into() };
        let element = variable.name.clone();
        let partner = Expr { kind: ExprKind::Local(variable), ty: partners.ty.element().clone() };
        let (source, body) =
            (Box::new(partners), Box::new(far.sizes.of(partner.navigate(far.end))));
        let kind = ExprKind::Iterate { iteration: Iteration::Exists, source, element, body };
        Expr { kind, ty: Type::Boolean }
    } else {
        far.sizes.of(partners.navigate(far.end))
    };
    Specimen { condition: Expr::test(Builtin::And, [specimen.condition, is_linked]), ..specimen }
}

fn sides(end: &Property, many: u32) -> impl Iterator<Item = Side<'_>> + Clone {
    let all = partition(end.declared.multiplicity, many);
    let is_fixed = all.len() == 1;
    all.into_iter().map(move |sizes| Side { end, sizes, is_fixed })
}
