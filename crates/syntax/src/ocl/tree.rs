//! Expressions as written.

use super::{CollectionKind, TypeName, TypeNameKind};
use crate::{Name, TextRange};

/// A name and where it stands. A name that has yet to be typed, as after `a.`, has an empty text and range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identifier {
    pub text: Name,
    pub range: TextRange,
}

/// `a::b::name`, or a lone name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub qualifiers: Vec<Identifier>,
    pub name: Identifier,
}

impl Path {
    pub fn range(&self) -> TextRange {
        self.qualifiers.first().map_or(self.name.range, |first| first.range.cover(self.name.range))
    }

    /// The path without its last name.
    pub fn parent(&self) -> Option<Path> {
        Path::from_segments(&self.qualifiers)
    }

    pub fn from_segments(segments: &[Identifier]) -> Option<Path> {
        let (name, qualifiers) = segments.split_last()?;
        Some(Path { qualifiers: qualifiers.to_vec(), name: name.clone() })
    }
}

impl From<Identifier> for Path {
    fn from(name: Identifier) -> Path {
        Path { qualifiers: Vec::new(), name }
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for qualifier in &self.qualifiers {
            write!(formatter, "{}::", qualifier.text)?;
        }
        formatter.write_str(&self.name.text)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    /// Includes any round brackets that enclose the expression.
    pub range: TextRange,
    pub kind: Box<ExpressionKind>,
    pub(super) height: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExpressionKind {
    Literal(Literal),
    /// `#gold`
    EnumLiteral(Identifier),
    /// A variable (`self` too), type, property or call.
    Feature(Feature),
    /// `role[qualifier, …]`
    Qualified {
        source: Expression,
        qualifiers: Vec<Expression>,
    },
    Iteration(Box<Iteration>),
    Unary(UnaryOperator, Expression),
    Binary {
        operator: BinaryOperator,
        left: Expression,
        right: Expression,
    },
    If {
        condition: Expression,
        then: Expression,
        otherwise: Expression,
    },
    Let {
        bindings: Vec<Binding>,
        body: Expression,
    },
    /// `Set{1, 3..5}` or `Set(Integer){}`
    Collection {
        kind: CollectionKind,
        element: Option<TypeName>,
        items: Vec<CollectionItem>,
    },
    Tuple(Vec<Binding>),
    /// `Money{amount = 5}`: a value of a data type.
    Record {
        class: Path,
        parts: Vec<Binding>,
    },
    /// `Tuple(a : Integer)`. Other types look like features: see [`Expression::as_type`].
    Type(TypeName),
    /// Text with a syntax error, already reported. Holds the part before the error, closed off, to serve completion.
    Broken(Option<Expression>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Boolean(bool),
    /// Decimal digits, or hexadecimal ones after `0x`.
    Integer(Name),
    Real(Name),
    /// With its escapes resolved.
    String(Name),
    Null,
    Invalid,
    /// `*`
    Unlimited,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    pub source: Source,
    pub name: Identifier,
    pub at_pre: bool,
    /// `None` when there are no brackets.
    pub arguments: Option<Vec<Expression>>,
}

/// What stands before a feature's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Implicit,
    /// `a::b::`
    Path(Vec<Identifier>),
    Dot(Expression),
    Arrow(Expression),
}

/// `source->name(variables; accumulator | body)`. Without the bar, as in `select(age > 3)`, it is a [`Feature`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Iteration {
    pub source: Expression,
    pub name: Identifier,
    pub variables: Vec<Declaration>,
    pub accumulator: Option<Binding>,
    pub body: Expression,
}

/// `name` or `name : Type`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub name: Identifier,
    pub type_name: Option<TypeName>,
}

/// `name = value` or `name : Type = value`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub name: Identifier,
    pub type_name: Option<TypeName>,
    pub value: Expression,
}

/// `first` or `first..last`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CollectionItem {
    pub first: Expression,
    pub last: Option<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    Not,
    Negate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Implies,
    Xor,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
}

impl BinaryOperator {
    /// Higher binds tighter. Every operator groups to the left.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Implies => 1,
            Self::Xor => 2,
            Self::Or => 3,
            Self::And => 4,
            Self::Equal | Self::NotEqual => 5,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 6,
            Self::Add | Self::Subtract => 7,
            Self::Multiply | Self::Divide | Self::Div | Self::Mod => 8,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Implies => "implies",
            Self::Xor => "xor",
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Div => "div",
            Self::Mod => "mod",
        }
    }
}

/// A view of `operation(arguments)` or `receiver.operation(arguments)`.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub receiver: Option<&'a Expression>,
    pub operation: &'a Identifier,
    pub arguments: &'a [Expression],
}

impl Expression {
    pub fn new(range: TextRange, kind: ExpressionKind) -> Expression {
        let mut height = 0;
        kind.for_each_child(&mut |child| height = height.max(child.height));
        Expression { range, kind: Box::new(kind), height: height + 1 }
    }

    pub fn broken(range: TextRange) -> Expression {
        Expression::new(range, ExpressionKind::Broken(None))
    }

    pub fn is_broken(&self) -> bool {
        matches!(*self.kind, ExpressionKind::Broken(_))
    }

    /// The name, if the expression is nothing else.
    pub fn as_name(&self) -> Option<&Identifier> {
        match &*self.kind {
            ExpressionKind::Feature(Feature {
                source: Source::Implicit,
                name,
                at_pre: false,
                arguments: None,
            }) => Some(name),
            _ => None,
        }
    }

    /// The path, if the expression is `name` or `a::b::name`.
    pub fn as_path(&self) -> Option<Path> {
        match &*self.kind {
            ExpressionKind::Feature(Feature { source, name, at_pre: false, arguments: None }) => {
                match source {
                    Source::Implicit => Some(name.clone().into()),
                    Source::Path(qualifiers) => {
                        Some(Path { qualifiers: qualifiers.clone(), name: name.clone() })
                    }
                    Source::Dot(_) | Source::Arrow(_) => None,
                }
            }
            _ => None,
        }
    }

    pub fn as_call(&self) -> Option<Call<'_>> {
        let ExpressionKind::Feature(Feature {
            source,
            name,
            at_pre: false,
            arguments: Some(arguments),
        }) = &*self.kind
        else {
            return None;
        };
        let receiver = match source {
            Source::Implicit => None,
            Source::Dot(receiver) => Some(receiver),
            Source::Path(_) | Source::Arrow(_) => return None,
        };
        Some(Call { receiver, operation: name, arguments })
    }

    /// The expression read as a type, as in the argument of `oclAsType`.
    pub fn as_type(&self) -> Option<TypeName> {
        if let ExpressionKind::Type(type_name) = &*self.kind {
            return Some(type_name.clone());
        }
        let kind = match self.as_call() {
            Some(Call { receiver: None, operation, arguments: [element] }) => {
                TypeNameKind::Collection(
                    CollectionKind::from_name(&operation.text)?,
                    element.as_type()?,
                )
            }
            _ => TypeNameKind::Named(self.as_path()?),
        };
        Some(TypeName::new(self.range, kind))
    }
}

impl ExpressionKind {
    /// Visits the direct sub-expressions, left to right.
    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        match self {
            Self::Literal(_) | Self::EnumLiteral(_) | Self::Type(_) | Self::Broken(None) => {}
            Self::Unary(_, operand) | Self::Broken(Some(operand)) => visit(operand),
            Self::Feature(feature) => {
                if let Source::Dot(source) | Source::Arrow(source) = &feature.source {
                    visit(source);
                }
                feature.arguments.iter().flatten().for_each(visit);
            }
            Self::Qualified { source, qualifiers } => {
                std::iter::once(source).chain(qualifiers).for_each(visit)
            }
            Self::Iteration(iteration) => {
                visit(&iteration.source);
                iteration.accumulator.iter().for_each(|accumulator| visit(&accumulator.value));
                visit(&iteration.body);
            }
            Self::Binary { left, right, .. } => [left, right].into_iter().for_each(visit),
            Self::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(visit)
            }
            Self::Let { bindings, body } => {
                bindings.iter().map(|binding| &binding.value).chain([body]).for_each(visit)
            }
            Self::Collection { items, .. } => {
                items
                    .iter()
                    .flat_map(|item| std::iter::once(&item.first).chain(&item.last))
                    .for_each(visit);
            }
            Self::Tuple(parts) | Self::Record { parts, .. } => {
                parts.iter().map(|part| &part.value).for_each(visit)
            }
        }
    }
}
