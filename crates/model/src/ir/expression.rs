//! The core of OCL, with every implicit `self`, iterator, `collect` and conversion to a set made explicit.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{ClassId, CollectionKind, OperationId, PropertyId, Type};
use crate::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    Literal(Literal),
    /// A slot of the frame. In a constraint slot 0 is `self`, then come the parameters, then `result`.
    /// In a behaviour or a suite the slots are its variables.
    Variable(Variable),
    /// Bound by `let` or an iterator. Its slot counts the bindings that enclose its own, so a closed
    /// expression may not be moved under a binding.
    Local(Variable),
    /// `source` is absent for a static property. Only this one read is of the earlier state under `at_pre`.
    Property {
        source: Option<Box<Expr>>,
        property: PropertyId,
        at_pre: bool,
    },
    /// Dispatches on the source's class.
    Query {
        source: Option<Box<Expr>>,
        operation: OperationId,
        arguments: Vec<Expr>,
        at_pre: bool,
    },
    AllInstances {
        class: ClassId,
        at_pre: bool,
    },
    /// The source, where there is one, is the first argument. Integers and Reals may be mixed.
    Builtin(Builtin, Vec<Expr>),
    TypeOperation(TypeOperation, Box<Expr>, Type),
    If(Box<[Expr; 3]>),
    Let {
        name: Name,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    /// Binds one element. Several iterator variables become nested iterations.
    Iterate {
        iteration: Iteration,
        source: Box<Expr>,
        element: Name,
        body: Box<Expr>,
    },
    /// OCL's `iterate`: binds the element, then the accumulator.
    Fold {
        source: Box<Expr>,
        element: Name,
        accumulator: Name,
        initial: Box<Expr>,
        body: Box<Expr>,
    },
    Collection(CollectionKind, Vec<Part>),
    /// Parts are sorted by name.
    Tuple(Vec<(Name, Expr)>),
    Field(Box<Expr>, Name),
    /// The virtual clock, as an `Instant`.
    Now,
    /// Stands for a fault that is already reported. Its value is `invalid`.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub slot: u32,
    pub name: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Null,
    Invalid,
    Boolean(bool),
    Integer(BigInt),
    /// Reals are exact, as in the solver, so that the two semantics agree at every boundary.
    Real(Box<BigRational>),
    String(Name),
    Enum(ClassId, u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Item(Expr),
    Range(Expr, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeOperation {
    IsKindOf,
    IsTypeOf,
    AsType,
    SelectByKind,
    SelectByType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Iteration {
    ForAll,
    Exists,
    One,
    Any,
    IsUnique,
    Select,
    Reject,
    Collect,
    CollectNested,
    SortedBy,
    Closure,
}

/// OCL's standard library. The kind of a resulting collection is that of the expression's type, or the
/// source's own where the type only says `Collection`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Not,
    And,
    Or,
    Xor,
    Implies,
    Equal,
    NotEqual,
    /// The four comparisons take numbers or strings.
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    IsUndefined,
    IsInvalid,
    IsNew,
    OclAsSet,
    ToString,
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
    Abs,
    Floor,
    Round,
    Max,
    Min,
    Concat,
    Length,
    Substring,
    CharacterAt,
    Characters,
    Find,
    ToUpperCase,
    ToLowerCase,
    EqualsIgnoreCase,
    ToInteger,
    ToReal,
    ToBoolean,
    Size,
    IsEmpty,
    NotEmpty,
    Includes,
    Excludes,
    IncludesAll,
    ExcludesAll,
    Count,
    Sum,
    Greatest,
    Least,
    Product,
    AsSet,
    AsOrderedSet,
    AsBag,
    AsSequence,
    Flatten,
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
    Including,
    Excluding,
    Append,
    Prepend,
    InsertAt,
    /// `subSequence` and `subOrderedSet`.
    Slice,
    At,
    IndexOf,
    First,
    Last,
    Reverse,
}

/// One traversal for shared and for mutable references.
macro_rules! visit_children {
    ($kind:expr, $visit:ident, $iter:ident, $as_deref:ident) => {
        match $kind {
            ExprKind::Literal(_) | ExprKind::Variable(_) | ExprKind::Local(_) => {}
            ExprKind::AllInstances { .. } | ExprKind::Now | ExprKind::Error => {}
            ExprKind::Property { source, .. } => source.$as_deref().into_iter().for_each($visit),
            ExprKind::Query { source, arguments, .. } => {
                source.$as_deref().into_iter().chain(arguments).for_each($visit)
            }
            ExprKind::Builtin(_, arguments) => arguments.$iter().for_each($visit),
            ExprKind::TypeOperation(_, source, _) | ExprKind::Field(source, _) => $visit(source),
            ExprKind::If(parts) => parts.$iter().for_each($visit),
            ExprKind::Let { value: first, body, .. }
            | ExprKind::Iterate { source: first, body, .. } => {
                $visit(first);
                $visit(body);
            }
            ExprKind::Fold { source, initial, body, .. } => {
                $visit(source);
                $visit(initial);
                $visit(body);
            }
            ExprKind::Collection(_, parts) => parts.$iter().for_each(|part| match part {
                Part::Item(item) => $visit(item),
                Part::Range(first, last) => [first, last].into_iter().for_each(&mut $visit),
            }),
            ExprKind::Tuple(parts) => parts.$iter().for_each(|(_, part)| $visit(part)),
        }
    };
}

impl Expr {
    pub const ERROR: Expr = Expr { kind: ExprKind::Error, ty: Type::Error };

    pub fn literal(literal: Literal, ty: Type) -> Self {
        Self { kind: ExprKind::Literal(literal), ty }
    }

    pub fn boolean(value: bool) -> Self {
        Self::literal(Literal::Boolean(value), Type::Boolean)
    }

    pub fn integer(value: impl Into<BigInt>) -> Self {
        Self::literal(Literal::Integer(value.into()), Type::Integer)
    }

    pub fn variable(slot: u32, name: impl Into<Name>, ty: Type) -> Self {
        Self { kind: ExprKind::Variable(Variable { slot, name: name.into() }), ty }
    }

    pub fn builtin(builtin: Builtin, arguments: impl Into<Vec<Expr>>, ty: Type) -> Self {
        Self { kind: ExprKind::Builtin(builtin, arguments.into()), ty }
    }

    /// A builtin whose result is a Boolean.
    pub fn test(builtin: Builtin, arguments: impl Into<Vec<Expr>>) -> Self {
        Self::builtin(builtin, arguments, Type::Boolean)
    }

    pub fn navigate(self, property: &super::Property) -> Self {
        let source = Some(Box::new(self));
        Self {
            kind: ExprKind::Property { source, property: property.id, at_pre: false },
            ty: property.declared.ty.clone(),
        }
    }

    /// The same about another object, which must bind no locals.
    pub fn with_self(&self, object: &Expr) -> Expr {
        fn replace(expr: &mut Expr, object: &Expr) {
            match &expr.kind {
                ExprKind::Variable(variable) if variable.slot == 0 => *expr = object.clone(),
                _ => expr.for_each_child_mut(|child| replace(child, object)),
            }
        }
        let mut expr = self.clone();
        replace(&mut expr, object);
        expr
    }

    /// Calls `visit` on each direct sub-expression.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        visit_children!(&self.kind, visit, iter, as_deref);
    }

    pub fn for_each_child_mut(&mut self, mut visit: impl FnMut(&mut Expr)) {
        visit_children!(&mut self.kind, visit, iter_mut, as_deref_mut);
    }

    /// The properties that it reads itself, without those of the queries that it calls.
    pub fn properties(&self) -> Vec<PropertyId> {
        let mut read = Vec::new();
        self.walk(&mut |part| {
            if let ExprKind::Property { property, .. } = part.kind {
                read.push(property);
            }
        });
        read
    }

    /// Whether it has a `let` or an iterator, and so cannot be moved under another binding.
    pub fn binds_locals(&self) -> bool {
        let mut binds = matches!(
            self.kind,
            ExprKind::Let { .. } | ExprKind::Iterate { .. } | ExprKind::Fold { .. }
        );
        self.for_each_child(|child| binds = binds || child.binds_locals());
        binds
    }

    /// Calls `visit` on this expression and everything in it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.for_each_child(|child| child.walk(visit));
    }
}
