//! The type checker: from OCL as written to the typed core.
//!
//! A fault is reported once and becomes `Expr::ERROR`, whose type fits everywhere.

mod calls;
mod expression;
pub mod frame;
mod iterations;
mod library;
mod literals;
mod names;
mod operators;
mod types;
mod unknown;

#[cfg(test)]
mod tests;

use oclave_syntax::ocl::{Expression, Identifier, TypeName};

pub use calls::find_operation;
pub use library::{LibraryOperation, library_operations};
pub use types::{common_type, conforms};

use crate::ir::{ClassId, Classes, Expr, Operation, OperationId, Type};
use crate::{Name, Sink, Symbol};
use expression::Checker;

/// What the names in an expression can mean, besides classes and their members.
#[derive(Clone, Default)]
pub struct Environment<'a> {
    /// What `self` stands for, and so the source of a bare property. It must bind no locals.
    pub this: Option<Expr>,
    /// Where there is no `self`, the class whose static members need no `Class::`.
    pub class: Option<ClassId>,
    /// Later ones hide earlier ones. `result` is one of them where it is allowed.
    pub variables: &'a [Named],
    /// Whether `@pre` and `oclIsNew` are allowed.
    pub allows_pre: bool,
    /// Asked about a lone name that means nothing else. `None` leaves it an `unknown-name`; a hook
    /// that reports something of its own answers `Some(Expr::ERROR)`.
    pub fallback: Option<&'a Fallback<'a>>,
}

pub type Fallback<'a> = dyn Fn(&Identifier, &mut Sink) -> Option<Expr> + 'a;

/// A name that the caller gives a meaning, usually a slot of the frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub name: Name,
    /// It must bind no locals.
    pub value: Expr,
    /// What a use of the name refers to.
    pub symbol: Option<Symbol>,
}

impl Named {
    pub fn slot(slot: u32, name: impl Into<Name>, ty: Type, symbol: Option<Symbol>) -> Self {
        let name = name.into();
        Self { value: Expr::variable(slot, name.clone(), ty), name, symbol }
    }

    /// The parameters in their slots, and then `result` if it is wanted and the operation has one.
    pub fn of_operation(operation: &Operation, with_result: bool) -> Vec<Self> {
        let parameters = operation.parameters.iter().zip(0..).map(|(parameter, index)| {
            let symbol = Some(Symbol::Parameter(operation.id, index));
            Self::slot(index + 1, parameter.name.clone(), parameter.declared.ty.clone(), symbol)
        });
        let result = operation.result.iter().filter(|_| with_result).map(|result| {
            Self::slot(operation.parameters.len() as u32 + 1, "result", result.ty.clone(), None)
        });
        parameters.chain(result).collect()
    }
}

impl Environment<'_> {
    /// For a constraint of the class, with `self` in slot 0 unless it is about a static member.
    pub fn of_class(class: ClassId, is_static: bool) -> Self {
        let this = (!is_static).then(|| Expr::variable(0, "self", Type::Object(class)));
        Self { this, class: Some(class), ..Self::default() }
    }
}

/// With `expected`, a value that does not conform to it is a `type-mismatch`.
pub fn check_expression(
    tree: &Expression,
    environment: &Environment,
    expected: Option<&Type>,
    classes: &dyn Classes,
    sink: &mut Sink,
) -> Expr {
    let mut checker = Checker::new(environment, classes, sink);
    match expected {
        Some(expected) => checker.expect(tree, expected),
        None => checker.infer(tree, None),
    }
}

/// Checks a call of any operation of `class`, query or not. `None` means that there is no such
/// operation with that many parameters, which is reported.
pub fn check_call(
    (class, name, arguments): (ClassId, &Identifier, &[Expression]),
    environment: &Environment,
    classes: &dyn Classes,
    sink: &mut Sink,
) -> Option<(OperationId, Vec<Expr>)> {
    let call = Checker::new(environment, classes, sink).call(class, name, arguments);
    call.map(|(operation, arguments)| (operation.id, arguments))
}

/// A name that is no class and no spelling of an OCL type is an opaque type.
pub fn resolve_type(written: &TypeName, classes: &dyn Classes, sink: &mut Sink) -> Type {
    Checker::new(&Environment::default(), classes, sink).resolve_type(written)
}
