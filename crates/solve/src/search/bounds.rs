//! How many objects of each class a search allows, and how that grows.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use oclave_eval::is_data_type;
use oclave_model::Name;
use oclave_model::ir::{Builtin, ClassId, Classes, Expr, ExprKind, Literal, Model, Multiplicity};

/// No class gets more slots than this, and no collection of values more elements.
const MOST_SLOTS: u32 = 128;
const FEW_SLOTS: usize = 8;
/// The largest upper limit that a search tries to go past.
const HIGHEST_LIMIT: u32 = 16;

/// The sizes within which a search looked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    slots: BTreeMap<ClassId, u32>,
    /// Of collections of values, and of recursion.
    length: u32,
    /// Large associations have only a band of their possible links.
    pub(super) is_sparse: bool,
    /// The classes that the question came to need, with their slots.
    used: Vec<(Name, u32)>,
}

/// Sizes by class, where `None` stands for collections of values.
pub(super) type Sizes = BTreeMap<Option<ClassId>, u32>;

/// The sizes that the OCL and the multiplicities mention.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// What it takes to make a comparison true.
    pub(super) wanted: Sizes,
    /// What it takes to go just past a limit.
    pub(super) beyond: Sizes,
}

pub(super) fn raise(sizes: &mut Sizes, class: Option<ClassId>, size: u32) {
    let known = sizes.entry(class).or_default();
    *known = size.min(MOST_SLOTS).max(*known);
}

impl Hints {
    pub(crate) fn note_multiplicity(&mut self, class: Option<ClassId>, size: Multiplicity) {
        if let Some(upper) = size.upper.filter(|upper| (2..HIGHEST_LIMIT).contains(upper)) {
            raise(&mut self.beyond, class, upper + 1);
        }
    }

    /// Looks for the size of a collection, compared with a literal.
    pub(crate) fn note_sizes(&mut self, expr: &Expr) {
        expr.walk(&mut |part| {
            if let ExprKind::Builtin(builtin, arguments) = &part.kind {
                self.note_comparison(*builtin, arguments);
            }
        });
    }

    fn note_comparison(&mut self, builtin: Builtin, arguments: &[Expr]) {
        use Builtin::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let [left, right] = arguments else { return };
        for (size, limit, is_swapped) in [(left, right, false), (right, left, true)] {
            let ExprKind::Builtin(Builtin::Size | Builtin::Count, source) = &size.kind else {
                continue;
            };
            let ExprKind::Literal(Literal::Integer(limit)) = &limit.kind else { continue };
            let Some(limit) = u32::try_from(limit).ok().filter(|&it| it <= MOST_SLOTS) else {
                continue;
            };
            let class = source[0].ty.class();
            match (builtin, is_swapped) {
                (Equal, _) | (GreaterOrEqual, false) | (LessOrEqual, true) => {
                    raise(&mut self.wanted, class, limit)
                }
                (Greater, false) | (Less, true) => raise(&mut self.wanted, class, limit + 1),
                (NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, _) => {}
                _ => continue,
            }
            if limit < HIGHEST_LIMIT {
                raise(&mut self.beyond, class, limit + 1);
            }
        }
    }
}

/// The instantiable classes among a class and its descendants.
pub(crate) fn concrete_classes(model: &Model, class: ClassId) -> Vec<ClassId> {
    let mut family = vec![class];
    let mut next = 0;
    while let Some(&member) = family.get(next) {
        let children = model.class(member).children.iter();
        let unseen: Vec<_> = children.filter(|it| !family.contains(it)).collect();
        family.extend(unseen);
        next += 1;
    }
    family.retain(|&member| model.class(member).is_instantiable());
    family
}

impl Bounds {
    /// At least `floor` slots for each class and the given sizes, and what the mandatory roles of `seed`
    /// objects of each class and of those sizes call for.
    pub(super) fn new(model: &Model, (seed, floor): (u32, u32), sizes: &Sizes) -> Self {
        let classes =
            || model.classes().filter(|it| it.is_instantiable() && !is_data_type(model, it.id));
        let mut slots: BTreeMap<_, _> = classes().map(|class| (class.id, seed)).collect();
        let mut length = floor;
        for (class, &size) in sizes {
            match class.filter(|&class| !is_data_type(model, class)) {
                Some(class) => drop(grow(model, &mut slots, class, size)),
                None => length = length.max(size),
            }
        }
        // Multiplicities that no population can meet would grow without end, so each class is followed
        // up only a few times.
        let mut visits = BTreeMap::<ClassId, u32>::new();
        let mut pending: Vec<_> = classes().map(|class| class.id).collect();
        while let Some(class) = pending.pop() {
            let visits = visits.entry(class).or_default();
            *visits += 1;
            for (target, size) in
                demands(model, class, slots[&class]).into_iter().filter(|_| *visits <= 3)
            {
                pending.extend(grow(model, &mut slots, target, size));
            }
        }
        slots.values_mut().for_each(|count| *count = floor.max(*count));
        Self { slots, length, is_sparse: false, used: Vec::new() }
    }

    pub(super) fn with_used(self, used: Vec<(Name, u32)>) -> Self {
        Self { used, ..self }
    }

    /// A much smaller search that often succeeds, since few models need every object to meet every other.
    pub(super) fn sparse(self) -> Self {
        Self { is_sparse: self.slots.values().any(|&count| count as usize > FEW_SLOTS), ..self }
    }

    /// Whether two slots may be linked. Each is given by its place and the number of slots at its end.
    pub(crate) fn may_link(&self, one: (usize, usize), other: (usize, usize)) -> bool {
        let fewer = one.1.min(other.1);
        !self.is_sparse
            || one.1.max(other.1) <= FEW_SLOTS
            || (one.0 % fewer).abs_diff(other.0 % fewer) <= 1
    }

    pub(crate) fn slots(&self, class: ClassId) -> u32 {
        self.slots.get(&class).copied().unwrap_or(0)
    }

    pub(crate) fn length(&self) -> u32 {
        self.length
    }

    /// Enough to count through any collection.
    pub(crate) fn longest_list(&self) -> u32 {
        self.slots.values().copied().fold(self.length, u32::max).min(HIGHEST_LIMIT).max(self.length)
    }
}

/// How many objects of other classes the roles of `count` objects of a class call for.
fn demands(model: &Model, class: ClassId, count: u32) -> Vec<(ClassId, u32)> {
    let roles = oclave_eval::stored_properties(model, class).filter_map(|property| {
        let opposite = model.property(property.role.as_ref()?.opposite);
        let lower = property.declared.multiplicity.lower;
        let sharers = opposite.declared.multiplicity.upper.unwrap_or(count).max(1);
        Some((opposite.id.class, lower.saturating_mul(count).div_ceil(sharers).max(lower)))
    });
    roles.collect()
}

/// Gives the classes that grew.
fn grow(
    model: &Model,
    slots: &mut BTreeMap<ClassId, u32>,
    class: ClassId,
    size: u32,
) -> Vec<ClassId> {
    let (mut classes, size) = (concrete_classes(model, class), size.min(MOST_SLOTS));
    classes.retain(|class| slots.get(class).is_some_and(|&count| count < size));
    slots.extend(classes.iter().map(|&class| (class, size)));
    classes
}

/// For example "6 Account and 6 ATM objects".
impl fmt::Display for Bounds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<_> =
            self.used.iter().map(|(class, count)| format!("{count} {class}")).collect();
        match counts.split_last() {
            None => write!(out, "collections of {} values", self.length),
            Some((only, [])) => write!(out, "{only} objects"),
            Some((last, others)) => {
                write!(out, "{} and {last} objects", others.iter().format(", "))
            }
        }
    }
}
