//! The OCL that belongs to a class.

use std::collections::BTreeMap;

use super::{ClassId, Expr, OperationId, PropertyId};
use crate::Name;

/// The constraints whose context is one class. Inherited ones stay with the class that states them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    pub invariants: Vec<Clause>,
    /// A user's own partitions for the `ca` criterion.
    pub partitions: Vec<Clause>,
    /// From `derive:` and `def:`.
    pub derivations: BTreeMap<PropertyId, Expr>,
    /// From `init:` and `= value`.
    pub defaults: BTreeMap<PropertyId, Expr>,
    /// For its own operations. A contract for an inherited operation redeclares it in this class.
    pub contracts: BTreeMap<OperationId, Contract>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub name: Option<Name>,
    pub expr: Expr,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Contract {
    pub preconditions: Vec<Clause>,
    pub postconditions: Vec<Clause>,
    pub body: Option<Expr>,
    /// The postconditions as a program, by the frame rule. Both semantics run it and then check them.
    pub effects: Vec<Effect>,
}

/// Effects run in order, and their expressions read the current state unless they say `@pre`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// Setting a role also updates its opposite, on the old partners and the new.
    Set(Place, Expr),
    /// The model leaves the value open: any that satisfies the postconditions will do.
    Choose(Place),
    /// Adds one object to a to-many role, or one value to a collection.
    Add(Place, Expr),
    If {
        condition: Expr,
        then: Vec<Effect>,
        otherwise: Vec<Effect>,
    },
    /// Binds a local for `body`.
    Let {
        name: Name,
        value: Expr,
        body: Vec<Effect>,
    },
    /// Binds a local to each element in turn.
    ForEach {
        source: Expr,
        element: Name,
        body: Vec<Effect>,
    },
    /// Binds a local to a new object with its default values.
    Create {
        class: ClassId,
        name: Name,
        body: Vec<Effect>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A slot of the frame, such as `result`.
    Variable(super::Variable, super::Declared),
    /// `object` is absent for a static property.
    Property { object: Option<Expr>, property: PropertyId },
}

impl Rules {
    /// Every expression that a run may evaluate.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let contracts = self.contracts.values();
        let clauses =
            contracts.clone().flat_map(|it| it.preconditions.iter().chain(&it.postconditions));
        let clauses = clauses.chain(&self.invariants).map(|clause| &clause.expr);
        let values = self.derivations.values().chain(self.defaults.values());
        clauses.chain(values).chain(contracts.flat_map(|it| &it.body))
    }
}

impl Contract {
    /// Whether it says anything about the result.
    pub fn gives_result(&self) -> bool {
        let mut sets_variable = false;
        Effect::for_each_place(&self.effects, &mut |place| {
            sets_variable |= matches!(place, Place::Variable(..))
        });
        self.body.is_some() || sets_variable
    }
}

impl Effect {
    /// Calls `visit` on each place that `effects` may write.
    pub fn for_each_place<'a>(effects: &'a [Effect], visit: &mut dyn FnMut(&'a Place)) {
        for effect in effects {
            match effect {
                Effect::Set(place, _) | Effect::Add(place, _) | Effect::Choose(place) => {
                    visit(place)
                }
                Effect::If { then, otherwise, .. } => {
                    Self::for_each_place(then, visit);
                    Self::for_each_place(otherwise, visit);
                }
                Effect::Let { body, .. }
                | Effect::ForEach { body, .. }
                | Effect::Create { body, .. } => Self::for_each_place(body, visit),
            }
        }
    }
}
