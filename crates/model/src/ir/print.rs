//! Expressions and types as OCL text, for messages and descriptions.

use std::fmt::{self, Display, Formatter, Write};

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{Builtin, Classes, Expr, ExprKind, Iteration, Literal, Part, Type, TypeOperation};

const LOOSEST: u8 = 0;
const PRODUCT: u8 = 8;
const PREFIX: u8 = 9;
const POSTFIX: u8 = 10;

impl Expr {
    /// Leaves out `self.` before a property or query.
    pub fn display<'a>(&'a self, classes: &'a dyn Classes) -> impl Display + 'a {
        self.display_on(classes, "self")
    }

    /// Writes `object` for `self`.
    pub fn display_on<'a>(
        &'a self,
        classes: &'a dyn Classes,
        object: &'a str,
    ) -> impl Display + 'a {
        fmt::from_fn(move |out| Printer { classes, object, out }.operand(self, LOOSEST))
    }
}

impl Type {
    pub fn display<'a>(&'a self, classes: &'a dyn Classes) -> impl Display + 'a {
        fmt::from_fn(move |out| write_type(out, self, classes))
    }
}

fn write_type(out: &mut Formatter<'_>, ty: &Type, classes: &dyn Classes) -> fmt::Result {
    match ty {
        Type::Any => out.write_str("OclAny"),
        Type::Void => out.write_str("OclVoid"),
        Type::Invalid | Type::Error => out.write_str("OclInvalid"),
        Type::Enum(class) | Type::Object(class) => out.write_str(&classes.class(*class).name),
        Type::Opaque(name) => out.write_str(name),
        Type::Collection(kind, element) => write!(out, "{kind:?}({})", element.display(classes)),
        Type::Tuple(parts) => {
            let parts = parts.iter().map(|(name, ty)| format!("{name} : {}", ty.display(classes)));
            write!(out, "Tuple({})", parts.collect::<Vec<_>>().join(", "))
        }
        primitive => write!(out, "{primitive:?}"),
    }
}

impl Literal {
    pub fn display<'a>(&'a self, classes: &'a dyn Classes) -> impl Display + 'a {
        fmt::from_fn(move |out| match self {
            Literal::Null => out.write_str("null"),
            Literal::Invalid => out.write_str("invalid"),
            Literal::Boolean(value) => write!(out, "{value}"),
            Literal::Integer(value) => write!(out, "{value}"),
            Literal::Real(value) => out.write_str(&real_text(value)),
            Literal::String(text) => write_string(out, text),
            Literal::Enum(class, index) => {
                let class = classes.class(*class);
                write!(out, "{}::{}", class.name, class.literals[*index as usize])
            }
        })
    }
}

/// Exact: a decimal where there is one, and otherwise a division.
pub fn real_text(value: &BigRational) -> String {
    // A denominator of only twos and fives divides this power of ten.
    let places = value.denom().bits() as usize;
    let scaled = value * BigInt::from(10).pow(places as u32);
    if !scaled.is_integer() {
        return format!("{} / {}", value.numer(), value.denom());
    }
    let digits = scaled.numer().magnitude().to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if *value.numer() < BigInt::ZERO { "-" } else { "" };
    format!("{sign}{whole}.{:0<1}", fraction.trim_end_matches('0'))
}

fn write_string(out: &mut Formatter<'_>, text: &str) -> fmt::Result {
    out.write_char('\'')?;
    for character in text.chars() {
        match character {
            '\'' | '\\' => write!(out, "\\{character}"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            control if control.is_control() => write!(out, "\\u{:04x}", control as u32),
            other => out.write_char(other),
        }?;
    }
    out.write_char('\'')
}

fn infix(builtin: Builtin) -> Option<(&'static str, u8)> {
    Some(match builtin {
        Builtin::Implies => ("implies", 1),
        Builtin::Xor => ("xor", 2),
        Builtin::Or => ("or", 3),
        Builtin::And => ("and", 4),
        Builtin::Equal => ("=", 5),
        Builtin::NotEqual => ("<>", 5),
        Builtin::Less => ("<", 6),
        Builtin::LessOrEqual => ("<=", 6),
        Builtin::Greater => (">", 6),
        Builtin::GreaterOrEqual => (">=", 6),
        Builtin::Add | Builtin::Concat => ("+", 7),
        Builtin::Subtract | Builtin::Difference => ("-", 7),
        Builtin::Multiply => ("*", PRODUCT),
        Builtin::Divide => ("/", PRODUCT),
        _ => return None,
    })
}

fn method_name(builtin: Builtin, source: &Type) -> String {
    let is_set = matches!(source, Type::Collection(kind, _) if kind.is_unique());
    let name = match builtin {
        Builtin::IsUndefined => "oclIsUndefined",
        Builtin::IsInvalid => "oclIsInvalid",
        Builtin::IsNew => "oclIsNew",
        Builtin::Length => "size",
        Builtin::CharacterAt => "at",
        Builtin::Find => "indexOf",
        Builtin::Greatest => "max",
        Builtin::Least => "min",
        Builtin::Slice if is_set => "subOrderedSet",
        Builtin::Slice => "subSequence",
        other => return lower_first(other),
    };
    name.to_owned()
}

fn lower_first(variant: impl fmt::Debug) -> String {
    let mut name = format!("{variant:?}");
    name[..1].make_ascii_lowercase();
    name
}

fn precedence(expr: &Expr) -> u8 {
    match &expr.kind {
        ExprKind::Builtin(Builtin::Not | Builtin::Negate, _) => PREFIX,
        ExprKind::Builtin(builtin, _) => infix(*builtin).map_or(POSTFIX, |(_, level)| level),
        ExprKind::Literal(Literal::Integer(value)) if *value < BigInt::ZERO => PREFIX,
        ExprKind::Literal(Literal::Real(value)) if real_text(value).contains('/') => PRODUCT,
        ExprKind::Literal(Literal::Real(value)) if *value.numer() < BigInt::ZERO => PREFIX,
        ExprKind::Let { .. } => LOOSEST,
        _ => POSTFIX,
    }
}

struct Printer<'a, 'f> {
    classes: &'a dyn Classes,
    object: &'a str,
    out: &'a mut Formatter<'f>,
}

impl Printer<'_, '_> {
    fn operand(&mut self, expr: &Expr, at_least: u8) -> fmt::Result {
        if precedence(expr) >= at_least {
            return self.expression(expr);
        }
        self.out.write_char('(')?;
        self.expression(expr)?;
        self.out.write_char(')')
    }

    fn expression(&mut self, expr: &Expr) -> fmt::Result {
        let classes = self.classes;
        let pre = |at_pre: &bool| if *at_pre { "@pre" } else { "" };
        match &expr.kind {
            ExprKind::Literal(literal) => literal.display(classes).fmt(self.out),
            ExprKind::Variable(variable) if variable.name == "self" => {
                self.out.write_str(self.object)
            }
            ExprKind::Variable(variable) | ExprKind::Local(variable) => {
                self.out.write_str(&variable.name)
            }
            ExprKind::Property { source, property, at_pre } => {
                self.receiver(source.as_deref(), &classes.class(property.class).name)?;
                write!(self.out, "{}{}", classes.property(*property).name, pre(at_pre))
            }
            ExprKind::Query { source, operation, arguments, at_pre } => {
                self.receiver(source.as_deref(), &classes.class(operation.class).name)?;
                write!(self.out, "{}{}", classes.operation(*operation).name, pre(at_pre))?;
                self.arguments(arguments)
            }
            ExprKind::AllInstances { class, at_pre } => {
                write!(self.out, "{}.allInstances{}()", classes.class(*class).name, pre(at_pre))
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            ExprKind::TypeOperation(operation, source, ty) => {
                self.type_operation(*operation, source, ty)
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|e| e.display(classes));
                write!(self.out, "if {condition} then {then} else {otherwise} endif")
            }
            ExprKind::Let { name, value, body } => {
                let (value, body) = (value.display(classes), body.display(classes));
                write!(self.out, "let {name} = {value} in {body}")
            }
            ExprKind::Iterate { iteration, source, element, body } => {
                self.iteration(*iteration, source, element, body)
            }
            ExprKind::Fold { source, element, accumulator, initial, body } => {
                self.collection_source(source)?;
                let ty = initial.ty.display(classes);
                let (initial, body) = (initial.display(classes), body.display(classes));
                write!(self.out, "iterate({element}; {accumulator} : {ty} = {initial} | {body})")
            }
            ExprKind::Collection(kind, parts) => {
                write!(self.out, "{kind:?}{{")?;
                self.list(parts, |printer, part| match part {
                    Part::Item(item) => printer.expression(item),
                    Part::Range(first, last) => {
                        write!(printer.out, "{}..{}", first.display(classes), last.display(classes))
                    }
                })?;
                self.out.write_char('}')
            }
            ExprKind::Tuple(parts) => {
                let name = expr.ty.class().map_or("Tuple", |class| &classes.class(class).name);
                write!(self.out, "{name}{{")?;
                self.list(parts, |printer, (name, part)| {
                    write!(printer.out, "{name} = {}", part.display(classes))
                })?;
                self.out.write_char('}')
            }
            ExprKind::Field(source, name) => {
                self.operand(source, POSTFIX)?;
                write!(self.out, ".{name}")
            }
            ExprKind::Now => self.out.write_str("now"),
            ExprKind::Error => self.out.write_str("invalid"),
        }
    }

    fn receiver(&mut self, source: Option<&Expr>, class: &str) -> fmt::Result {
        match source {
            None => write!(self.out, "{class}::"),
            Some(Expr { kind: ExprKind::Variable(variable), .. })
                if variable.name == "self" && self.object == "self" =>
            {
                Ok(())
            }
            Some(source) => {
                self.operand(source, POSTFIX)?;
                self.out.write_char('.')
            }
        }
    }

    /// `->` implies the conversion of a single value to a set.
    fn collection_source(&mut self, source: &Expr) -> fmt::Result {
        match &source.kind {
            ExprKind::Builtin(Builtin::OclAsSet, single) => self.operand(&single[0], POSTFIX),
            _ => self.operand(source, POSTFIX),
        }?;
        self.out.write_str("->")
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> fmt::Result {
        let Some((source, rest)) = arguments.split_first() else { return Ok(()) };
        if let Some((symbol, level)) = infix(builtin) {
            self.operand(source, level)?;
            return rest.iter().try_for_each(|operand| {
                write!(self.out, " {symbol} ")?;
                self.operand(operand, level + 1)
            });
        }
        if matches!(builtin, Builtin::Not | Builtin::Negate) {
            self.out.write_str(if builtin == Builtin::Not { "not " } else { "-" })?;
            return self.operand(source, POSTFIX);
        }
        let name = method_name(builtin, &source.ty);
        if matches!(source.ty, Type::Collection(..)) {
            self.collection_source(source)?;
        } else {
            self.operand(source, POSTFIX)?;
            self.out.write_char('.')?;
        }
        self.out.write_str(&name)?;
        self.arguments(rest)
    }

    fn type_operation(
        &mut self,
        operation: TypeOperation,
        source: &Expr,
        ty: &Type,
    ) -> fmt::Result {
        let name = match operation {
            TypeOperation::IsKindOf => ".oclIsKindOf",
            TypeOperation::IsTypeOf => ".oclIsTypeOf",
            TypeOperation::AsType => ".oclAsType",
            TypeOperation::SelectByKind => "->selectByKind",
            TypeOperation::SelectByType => "->selectByType",
        };
        self.operand(source, POSTFIX)?;
        write!(self.out, "{name}({})", ty.display(self.classes))
    }

    fn iteration(
        &mut self,
        iteration: Iteration,
        source: &Expr,
        element: &str,
        body: &Expr,
    ) -> fmt::Result {
        if let ExprKind::Property { source: Some(owner), property, at_pre: false } = &body.kind
            && iteration == Iteration::Collect
            && matches!(&owner.kind, ExprKind::Local(local) if local.name == element)
        {
            self.operand(source, POSTFIX)?;
            return write!(self.out, ".{}", self.classes.property(*property).name);
        }
        self.collection_source(source)?;
        write!(self.out, "{}({element} | {})", lower_first(iteration), body.display(self.classes))
    }

    fn arguments(&mut self, arguments: &[Expr]) -> fmt::Result {
        self.out.write_char('(')?;
        self.list(arguments, Self::expression)?;
        self.out.write_char(')')
    }

    fn list<T>(&mut self, items: &[T], each: impl Fn(&mut Self, &T) -> fmt::Result) -> fmt::Result {
        for (index, item) in items.iter().enumerate() {
            self.out.write_str(if index == 0 { "" } else { ", " })?;
            each(self, item)?;
        }
        Ok(())
    }
}
