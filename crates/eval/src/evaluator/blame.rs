//! Finds the innermost sub-expression that keeps a constraint from holding.

use std::fmt;

use itertools::Itertools;
use oclave_model::ir::{Builtin, Expr, ExprKind, Iteration};
use rustc_hash::FxHashMap;

use super::{Evaluator, Scope};
use crate::{Limit, Slot, Value};

/// A longer collection is cut short in a message.
const SHOWN_ITEMS: usize = 8;

/// Prints as "`age >= 18` is false, where age = 17".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blame {
    pub expression: String,
    pub value: String,
    /// The iterators' elements and the expression's operands, each with its value.
    pub involved: Vec<(String, String)>,
}

impl fmt::Display for Blame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` is {}", self.expression, self.value)?;
        for (index, (text, value)) in self.involved.iter().enumerate() {
            write!(out, "{} {text} = {value}", if index == 0 { ", where" } else { "," })?;
        }
        Ok(())
    }
}

impl<'a> Evaluator<'a> {
    /// Says why `constraint` is not true.
    pub fn blame(&mut self, constraint: &'a Expr, frame: &[Slot]) -> Result<Blame, Limit> {
        self.locals.clear();
        self.memory.is_repeating = true;
        let scope = self.scope(frame);
        let (mut blame, mut expr, mut wanted) = (Blame::default(), constraint, true);
        while let Some(inner) = self.culprit(expr, &mut wanted, &scope, &mut blame)? {
            expr = inner;
        }
        blame.expression = expr.display(self.model).to_string();
        let value = self.value(expr, &scope)?;
        blame.value = self.shortened(&value);
        match &expr.kind {
            ExprKind::Iterate { iteration: Iteration::IsUnique, source, element, body }
                if !value.is_invalid() =>
            {
                for (item, key) in self.duplicates(source, body, &scope)? {
                    blame.involved.push((element.to_string(), self.shortened(&item)));
                    blame
                        .involved
                        .push((body.display(self.model).to_string(), self.shortened(&key)));
                }
            }
            _ => self.name_operands(expr, &scope, &mut blame)?,
        }
        Ok(blame)
    }

    /// The one part of `expr` that keeps it from being `wanted`, with any local that it needs bound.
    fn culprit(
        &mut self,
        expr: &'a Expr,
        wanted: &mut bool,
        scope: &Scope,
        blame: &mut Blame,
    ) -> Result<Option<&'a Expr>, Limit> {
        let value = self.value(expr, scope)?;
        match (&expr.kind, *wanted) {
            (ExprKind::Builtin(Builtin::Not, operand), _) => {
                *wanted = !*wanted;
                return Ok(operand.first());
            }
            (ExprKind::Builtin(Builtin::And, operands), true)
            | (ExprKind::Builtin(Builtin::Or, operands), false) => {
                return self.first_with(operands, &value, scope);
            }
            (ExprKind::Builtin(Builtin::Implies, operands), true)
                if self.value(&operands[0], scope)?.is_true() =>
            {
                return Ok(operands.last());
            }
            (ExprKind::If(parts), _) => {
                let condition = self.value(&parts[0], scope)?.as_boolean();
                return Ok(Some(&parts[condition.map_or(0, |holds| if holds { 1 } else { 2 })]));
            }
            (ExprKind::Let { value, body, .. }, _) => {
                let local = self.slot(value, scope)?;
                self.bind(local);
                return Ok(Some(body));
            }
            (ExprKind::Iterate { iteration, source, element, body }, _)
                if value.is_invalid()
                    || *iteration
                        == if *wanted { Iteration::ForAll } else { Iteration::Exists } =>
            {
                for item in self.value(source, scope)?.elements() {
                    if self.with_local(item.clone().into(), body, scope)? == value {
                        blame.involved.push((element.to_string(), self.shortened(item)));
                        self.bind(item.clone().into());
                        return Ok(Some(body));
                    }
                }
            }
            _ => {}
        }
        if value.is_invalid() { self.first_with(operands(expr), &value, scope) } else { Ok(None) }
    }

    fn first_with(
        &mut self,
        candidates: impl IntoIterator<Item = &'a Expr>,
        value: &Value,
        scope: &Scope,
    ) -> Result<Option<&'a Expr>, Limit> {
        for candidate in candidates {
            if self.value(candidate, scope)? == *value {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Looks through logic and arithmetic to the properties and variables that a reader can find.
    fn name_operands(
        &mut self,
        expr: &'a Expr,
        scope: &Scope,
        blame: &mut Blame,
    ) -> Result<(), Limit> {
        for operand in operands(expr) {
            match &operand.kind {
                ExprKind::Literal(_) => {}
                ExprKind::Variable(variable) if variable.name == "self" => {}
                ExprKind::Builtin(builtin, arguments)
                    if arguments.len() > 1
                        && operand.ty.element() == &operand.ty
                        && arguments[0].ty.element() == &arguments[0].ty
                        || matches!(
                            builtin,
                            Builtin::Not | Builtin::Negate | Builtin::OclAsSet
                        ) =>
                {
                    self.name_operands(operand, scope, blame)?;
                }
                _ => {
                    let value = self.value(operand, scope)?;
                    let entry = (operand.display(self.model).to_string(), self.shortened(&value));
                    if entry.0 != entry.1 && !blame.involved.contains(&entry) {
                        blame.involved.push(entry);
                    }
                }
            }
        }
        Ok(())
    }

    /// The first two items that share a key, each with that key.
    fn duplicates(
        &mut self,
        source: &'a Expr,
        body: &'a Expr,
        scope: &Scope,
    ) -> Result<Vec<(Value, Value)>, Limit> {
        let mut seen = FxHashMap::default();
        for item in self.value(source, scope)?.elements() {
            let key = self.with_local(item.clone().into(), body, scope)?;
            if let Some(first) = seen.insert(key.clone(), item.clone()) {
                return Ok(vec![(first, key.clone()), (item.clone(), key)]);
            }
        }
        Ok(Vec::new())
    }

    pub(crate) fn shortened(&self, value: &Value) -> String {
        let show = |value: &Value| value.display(self.model, self.current).to_string();
        match value.as_collection().filter(|it| it.items().len() > SHOWN_ITEMS) {
            Some(collection) => {
                let (shown, rest) = collection.items().split_at(SHOWN_ITEMS);
                let shown = shown.iter().map(show).join(", ");
                format!("{:?}{{{shown}, and {} more}}", collection.kind(), rest.len())
            }
            None => show(value),
        }
    }
}

/// The direct sub-expressions that stand under no further binding.
fn operands(expr: &Expr) -> Vec<&Expr> {
    let mut children = Vec::new();
    expr.for_each_child(|child| children.push(child));
    if matches!(expr.kind, ExprKind::Let { .. } | ExprKind::Iterate { .. } | ExprKind::Fold { .. })
    {
        children.pop();
    }
    children
}
