//! Category partitioning: what a class's constraints tell apart, and defaults for its other attributes.

use std::cmp::Ordering;

use indexmap::IndexMap;
use itertools::Itertools;
use oclave_flow::key_of;
use oclave_model::ir::{
    Builtin, Class, ClassId, Classes, Expr, ExprKind, Literal, Model, Property, PropertyId, Rule,
    Type,
};

use super::numbers::Scale;
use super::sizes::{self, Sizes};
use super::terms::{Comparison, Constant, all, atoms, conjuncts, shown, words_of};
use super::{Structure, this};

/// One class of values.
pub(super) struct Partition {
    pub(super) key: String,
    pub(super) words: String,
    /// On `self`.
    pub(super) condition: Expr,
    pub(super) attribute: Option<PropertyId>,
    /// An invariant that no object in this partition keeps.
    pub(super) breaks: Option<Rule>,
    /// How many objects of a class it takes, where it counts them.
    pub(super) needs: Option<(ClassId, u32)>,
}

impl Partition {
    /// "`term` is `value`", where the value is in plain words.
    pub(super) fn new(term: &str, value: &str, condition: Expr) -> Self {
        let spelled = |text: &str| key_of(&text.replace(" -", " minus "));
        Self {
            key: format!("{}_{}", key_of(term), spelled(&format!(" {value}"))),
            words: format!("`{term}` is {value}"),
            condition,
            attribute: None,
            breaks: None,
            needs: None,
        }
    }

    pub(super) fn key(&self, class: &Class) -> String {
        format!("{}_{}", key_of(&class.name), self.key)
    }
}

/// What the values of one category are told apart by.
#[derive(PartialEq, Eq, Hash)]
enum Category {
    /// A term, which constants cut up if it is a number.
    Value(Expr),
    /// How one term stands to another.
    Order(Expr, Expr),
}

/// What a class's invariants say of one category.
#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// For a condition that has a name.
    name: Option<String>,
    pub(super) cuts: Vec<Constant>,
    /// The conditions that must hold, whatever else does.
    required: Vec<(Rule, &'a Expr)>,
}

/// Each category's partitions. Those of constraints come first, then the user's, then the defaults.
pub(super) fn categories(structure: &Structure<'_>, class: &Class) -> Vec<Vec<Partition>> {
    let model = structure.model;
    let mut found = mentions(model, class);
    let mut constrained = Vec::new();
    for category in found.keys() {
        let (Category::Value(term) | Category::Order(term, _)) = category;
        constrained.extend(term.properties());
        if let Category::Order(_, other) = category {
            constrained.extend(other.properties());
        }
    }
    let from_constraints = found.len();
    for attribute in class.properties.iter().filter(|it| is_attribute(it)) {
        let has_own_values = attribute.declared.is_nullable()
            || attribute.declared.range.is_some()
            || matches!(attribute.declared.ty, Type::Boolean | Type::Enum(_))
            || structure.cuts.of(attribute.id).next().is_some();
        if has_own_values || !constrained.contains(&attribute.id) {
            found.entry(Category::Value(this(class.id).navigate(attribute))).or_default();
        }
    }
    let partitions = |(category, mentions): (&Category, &Mentions<'_>)| match category {
        Category::Value(term) => of_value(structure, term, mentions),
        Category::Order(left, right) => of_order(model, [left, right], mentions),
    };
    let mut categories = found.iter().map(partitions).collect_vec();
    categories.insert(from_constraints, of_user(model, class));
    categories
}

fn is_attribute(property: &Property) -> bool {
    property.role.is_none() && !property.is_static && !property.is_derived
}

/// The attribute that the term is, if it is one of `self`.
pub(super) fn attribute_of<'m>(term: &Expr, model: &'m Model) -> Option<&'m Property> {
    let ExprKind::Property { source: Some(source), property, .. } = &term.kind else { return None };
    let is_own = matches!(source.kind, ExprKind::Variable(_));
    Some(model.property(*property)).filter(|it| is_own && is_attribute(it))
}

fn mentions<'a>(model: &'a Model, class: &Class) -> IndexMap<Category, Mentions<'a>> {
    let mut found = IndexMap::<_, Mentions<'_>>::new();
    // `self` may have another name in a context.
    let plain = |term: &Expr| {
        attribute_of(term, model).map_or_else(|| term.clone(), |it| this(class.id).navigate(it))
    };
    for (clause, index) in model.rules(class.id).invariants.iter().zip(0..) {
        let required = conjuncts(&clause.expr);
        for atom in atoms(&clause.expr) {
            let comparison = Comparison::of(atom);
            let cut = comparison.as_ref().and_then(|it| Constant::of(it.right));
            let category = match (&comparison, literal_test(atom, model)) {
                (Some(it), _) if cut.is_some() => Category::Value(plain(it.left)),
                (Some(it), _) => Category::Order(plain(it.left), plain(it.right)),
                (None, Some((attribute, _))) => Category::Value(plain(attribute)),
                (None, None) => Category::Value(plain(atom)),
            };
            let is_whole = category == Category::Value(atom.clone());
            let mentions = found.entry(category).or_default();
            mentions.cuts.extend(cut);
            if is_whole && attribute_of(atom, model).is_none() {
                mentions.name = Some(words_of(atom, clause, model));
            }
            if required.iter().any(|it| std::ptr::eq(*it, atom)) {
                mentions.required.push((Rule::Invariant(class.id, index), atom));
            }
        }
    }
    found
}

/// An attribute that is compared with an enum literal, whose partitions are all its literals.
fn literal_test<'a>(atom: &'a Expr, model: &Model) -> Option<(&'a Expr, &'a Expr)> {
    let ExprKind::Builtin(Builtin::Equal | Builtin::NotEqual, operands) = &atom.kind else {
        return None;
    };
    [(&operands[0], &operands[1]), (&operands[1], &operands[0])].into_iter().find(
        |(term, literal)| {
            matches!(literal.kind, ExprKind::Literal(Literal::Enum(..)))
                && attribute_of(term, model).is_some()
        },
    )
}

impl Mentions<'_> {
    /// The first rule with a condition that `holds` denies.
    pub(super) fn broken(&self, holds: impl Fn(&Expr) -> bool) -> Option<Rule> {
        self.required.iter().find(|(_, atom)| !holds(atom)).map(|(rule, _)| *rule)
    }
}

fn of_value(structure: &Structure<'_>, term: &Expr, mentions: &Mentions<'_>) -> Vec<Partition> {
    let (model, attribute) = (structure.model, attribute_of(term, structure.model));
    let name = mentions.name.clone().unwrap_or_else(|| shown(term, model));
    let is = |value: &str, condition| Partition::new(&name, value, condition);
    let compared = |builtin, value| Expr::test(builtin, [term.clone(), value]);
    let is_set = || Sizes::exactly(1).of(term.clone());
    let mut partitions = match &term.ty {
        Type::Boolean => {
            let is_false = is("false", Expr::test(Builtin::Not, [term.clone()]));
            vec![
                is("true", term.clone()),
                Partition { breaks: mentions.broken(|_| false), ..is_false },
            ]
        }
        Type::Enum(class) => {
            let partition = |(name, index): (&oclave_model::Name, u32)| {
                let literal = Expr::literal(Literal::Enum(*class, index), term.ty.clone());
                let breaks = mentions.broken(|atom| {
                    let is_named =
                        literal_test(atom, model).is_some_and(|it| it.1.kind == literal.kind);
                    is_named == matches!(atom.kind, ExprKind::Builtin(Builtin::Equal, _))
                });
                Partition { breaks, ..is(name, compared(Builtin::Equal, literal)) }
            };
            model.class(*class).literals.iter().zip(0..).map(partition).collect()
        }
        Type::Integer | Type::Real | Type::Date | Type::Instant => {
            Scale::new(structure, (term, &name), mentions).partitions()
        }
        Type::String => {
            let empty = || Expr::literal(Literal::String("".into()), Type::String);
            let has_text = all([is_set(), compared(Builtin::NotEqual, empty())]);
            vec![is("empty", compared(Builtin::Equal, empty())), is("not empty", has_text)]
        }
        Type::Collection(..) => {
            let all =
                attribute.map(|it| sizes::partition(it.declared.multiplicity, structure.many));
            all.into_iter()
                .flatten()
                .map(|it| is(&format!("of size {it}"), it.of(term.clone())))
                .collect()
        }
        _ => Vec::new(),
    };
    if attribute.is_some_and(|it| it.declared.is_nullable()) {
        partitions.extend(partitions.is_empty().then(|| is("not null", is_set())));
        partitions.push(is("null", Sizes::exactly(0).of(term.clone())));
    }
    partitions.iter_mut().for_each(|it| it.attribute = attribute.map(|it| it.id));
    partitions
}

fn of_order(model: &Model, terms: [&Expr; 2], mentions: &Mentions<'_>) -> Vec<Partition> {
    let [left, right] = terms.map(|term| shown(term, model));
    let is_time = matches!(terms[0].ty, Type::Date | Type::Instant);
    let [less, greater] = if is_time { ["before", "after"] } else { ["below", "above"] };
    let partition = |(ordering, builtin, words): (Ordering, Builtin, &str)| Partition {
        attribute: attribute_of(terms[0], model).map(|it| it.id),
        breaks: mentions.broken(|atom| Comparison::of(atom).is_none_or(|it| it.holds(ordering))),
        ..Partition::new(
            &left,
            &format!("{words} `{right}`"),
            Expr::test(builtin, terms.map(Expr::clone)),
        )
    };
    [
        (Ordering::Less, Builtin::Less, less),
        (Ordering::Equal, Builtin::Equal, "equal to"),
        (Ordering::Greater, Builtin::Greater, greater),
    ]
    .map(partition)
    .into()
}

/// A class's `partition` clauses are one category.
fn of_user(model: &Model, class: &Class) -> Vec<Partition> {
    let clauses = model.rules(class.id).partitions.iter();
    clauses
        .map(|it| Partition::new(&words_of(&it.expr, it, model), "true", it.expr.clone()))
        .collect()
}
