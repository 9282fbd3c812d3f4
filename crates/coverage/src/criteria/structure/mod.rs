//! From a class diagram to the obligations of each criterion.

mod aem;
mod ca;
mod gn;
mod invalid;
mod numbers;
mod partitions;
mod sizes;
mod terms;

use oclave_flow::ElementId;
use oclave_model::ir::{Class, ClassKind, Classes, Expr, Model, Property, Type};
use oclave_model::{Name, Symbol};
use rustc_hash::FxHashMap;

use self::terms::Cuts;
pub(super) use self::terms::{all, conjuncts};
use super::Ids;
use crate::classes::ClassDiagram;
use crate::{Criterion, Goal, Obligation};

/// What a class criterion reads.
struct Structure<'a> {
    diagram: &'a ClassDiagram,
    model: &'a Model,
    /// The number that stands for `*`.
    many: u32,
    cuts: Cuts<'a>,
}

/// An obligation that has yet to get its id.
struct Demand {
    key: String,
    /// It is shown at the first, and an `'@allow` on any of them justifies it.
    about: Vec<Symbol>,
    description: String,
    goal: Goal,
}

pub(crate) fn class_obligations(
    criterion: Criterion,
    diagram: &ClassDiagram,
    model: &Model,
    many: u32,
) -> Vec<Obligation> {
    let demands: fn(&Structure<'_>) -> Vec<Demand> = match criterion {
        Criterion::Aem => aem::demands,
        Criterion::Gn => gn::demands,
        Criterion::Ca => ca::demands,
        Criterion::Invalid => invalid::demands,
        _ => return Vec::new(),
    };
    let demands = demands(&Structure { diagram, model, many, cuts: Cuts::new(model) });
    let elements: FxHashMap<_, _> = diagram.symbols.iter().zip((1..).map(ElementId)).collect();
    let mut ids = Ids::new(&diagram.vag, criterion);
    let identified = |Demand { key, about, description, goal }| {
        let holders = || about.iter().filter_map(|symbol| elements.get(symbol).copied());
        let mut waivers = holders().flat_map(|it| &diagram.vag.element(it).waivers);
        Obligation {
            criterion,
            element: holders().next().unwrap_or(ElementId::DIAGRAM),
            waiver: waivers.find(|it| is_waived(&it.0, criterion, &key)).map(|it| it.1.clone()),
            id: ids.next(key.into()),
            description,
            goal,
        }
    };
    demands.into_iter().map(identified).collect()
}

/// `ca/KEY` justifies one obligation, and the combinations that it is part of.
fn is_waived(code: &Name, criterion: Criterion, key: &str) -> bool {
    match code.split_once('/') {
        Some((name, meant)) => {
            name == criterion.name() && (key == meant || key.split('+').any(|part| part == meant))
        }
        None => code == criterion.name() || code == "uncovered",
    }
}

impl<'a> Structure<'a> {
    /// The diagram's classes whose instances are objects under test.
    fn classes(&self) -> impl Iterator<Item = &'a Class> {
        self.diagram.classes().map(|id| self.model.class(id)).filter(|class| is_tested(class))
    }

    /// The ends of the diagram's associations between such classes, each with its opposite.
    fn ends(&self) -> impl Iterator<Item = (&'a Property, &'a Property)> {
        let model = self.model;
        self.diagram.symbols.iter().filter_map(move |symbol| {
            let Symbol::Property(id) = *symbol else { return None };
            let end = model.property(id);
            let opposite = model.property(end.role.as_ref()?.opposite);
            let are_tested = [end, opposite].iter().all(|it| is_tested(model.class(it.id.class)));
            are_tested.then_some((end, opposite))
        })
    }

    fn class_name(&self, property: &Property) -> &'a Name {
        &self.model.class(property.id.class).name
    }
}

fn is_tested(class: &Class) -> bool {
    let has_objects = class.is_instantiable() || !class.children.is_empty();
    has_objects
        && !class.is_external
        && !matches!(class.kind, ClassKind::Enum | ClassKind::DataType)
}

fn this(class: oclave_model::ir::ClassId) -> Expr {
    Expr::variable(0, "self", Type::Object(class))
}
