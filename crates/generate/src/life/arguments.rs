//! Arguments worth trying for an event: those on and beside the edges of its guards and its precondition.

use itertools::Itertools;
use oclave_eval::run::Machine;
use oclave_eval::{Slot, Value, out_of_range};
use oclave_flow::{EdgeIndex, Guard, Stimulus};
use oclave_model::ir::{Builtin, Classes, Clause, Expr, ExprKind, Parameter, Type};
use rustc_hash::FxHashMap;

use super::step::{nodes_after, value_of};

/// Of the combinations of several parameters' values, so many are tried.
const COMBINATION_LIMIT: usize = 64;
/// A prime, so that stepping by it spreads the combinations over every parameter.
const STRIDE: usize = 1_000_003;

#[derive(Default)]
pub(super) struct Guesser<'a> {
    /// The comparisons that a step may make after each exit.
    comparisons: FxHashMap<EdgeIndex, Vec<&'a [Expr]>>,
}

impl<'a> Guesser<'a> {
    /// Each meets the precondition.
    pub(super) fn arguments(&mut self, machine: &Machine<'a>, exit: EdgeIndex) -> Vec<Vec<Value>> {
        let vag = machine.vag;
        let Guard::Stimulus(Stimulus::Call { operation, parameters, .. }) = &vag.graph[exit].guard
        else {
            return vec![Vec::new()];
        };
        let subject =
            machine.frame[0].value.as_object().and_then(|it| machine.configuration.object(it));
        let contract = subject.and_then(|it| machine.model.contract(it.class, *operation));
        let preconditions = contract.map_or(&[][..], |(_, contract)| &contract.preconditions);
        let declarations = &machine.model.operation(*operation).parameters;
        let mut choices: Vec<_> = declarations.iter().map(|it| plain_values(machine, it)).collect();
        let mut call = vec![machine.frame[0].clone()];
        call.extend(choices.iter().map(|it| Slot::from(it.first().cloned().unwrap_or_default())));
        if !parameters.is_empty() {
            let mut frame = machine.frame.clone();
            parameters
                .iter()
                .zip(&call[1..])
                .for_each(|(it, value)| frame[it.slot as usize] = value.clone());
            let steering = self.comparisons.entry(exit).or_insert_with(|| {
                let nodes = nodes_after(vag, &[exit]).into_iter();
                comparisons(nodes.flat_map(|node| vag.graph[node].expressions()))
            });
            let limiting = comparisons(preconditions.iter().map(|clause| &clause.expr));
            for (index, values) in choices.iter_mut().enumerate() {
                let declared = &declarations[index].declared;
                let mut found =
                    edges(machine, steering, &mut frame, parameters[index].slot as usize);
                found.extend(edges(machine, &limiting, &mut call, index + 1));
                found.retain(|it| is_of(it, &declared.ty) && out_of_range(it, declared).is_none());
                *values = values.drain(..).chain(found).unique().collect();
            }
        }
        let mut found = combinations(&choices);
        found.retain(|arguments| {
            call.truncate(1);
            call.extend(arguments.iter().cloned().map(Slot::from));
            let holds =
                |it: &Clause| value_of(machine, &it.expr, &call).is_some_and(|it| it.is_true());
            preconditions.iter().all(holds)
        });
        found
    }
}

/// The two sides of each comparison that can be evaluated by itself.
pub(super) fn comparisons<'a>(exprs: impl Iterator<Item = &'a Expr>) -> Vec<&'a [Expr]> {
    use Builtin::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    fn collect<'a>(expr: &'a Expr, found: &mut Vec<&'a [Expr]>) {
        match &expr.kind {
            ExprKind::Let { .. } | ExprKind::Iterate { .. } | ExprKind::Fold { .. } => return,
            ExprKind::Builtin(
                Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual,
                sides,
            ) => found.push(sides),
            _ => {}
        }
        expr.for_each_child(|child| collect(child, found));
    }
    let mut found = Vec::new();
    exprs.for_each(|expr| collect(expr, &mut found));
    found.into_iter().unique().collect()
}

pub(super) fn mentions(expr: &Expr, is_wanted: impl Fn(usize) -> bool) -> bool {
    let mut found = false;
    expr.walk(&mut |part| {
        found |= matches!(&part.kind, ExprKind::Variable(it) if is_wanted(it.slot as usize))
    });
    found
}

/// The values of a slot at which the sides of a comparison meet, and their neighbours.
fn edges(
    machine: &Machine<'_>,
    comparisons: &[&[Expr]],
    frame: &mut [Slot],
    slot: usize,
) -> Vec<Value> {
    let mut found = Vec::new();
    for sides in comparisons {
        let meeting = match [&sides[0], &sides[1]].map(|side| mentions(side, |it| it == slot)) {
            [false, false] => continue,
            [true, false] if matches!(sides[0].kind, ExprKind::Variable(_)) => {
                value_of(machine, &sides[1], frame)
            }
            [false, true] if matches!(sides[1].kind, ExprKind::Variable(_)) => {
                value_of(machine, &sides[0], frame)
            }
            _ => root(machine, sides, frame, slot).map(Value::Integer),
        };
        match meeting {
            Some(Value::Integer(it)) => {
                found.extend([0, 1, -1].map(|by| Value::Integer(it.saturating_add(by))))
            }
            other => found.extend(other),
        }
    }
    found
}

/// Where two integer sides would meet if they were linear in the slot.
fn root(machine: &Machine<'_>, sides: &[Expr], frame: &mut [Slot], slot: usize) -> Option<i64> {
    let before = frame[slot].value.as_i64()?;
    let mut difference = |value: i64| {
        frame[slot] = Value::Integer(value).into();
        let [left, right] = [0, 1].map(|side| value_of(machine, &sides[side], frame)?.as_i64());
        left?.checked_sub(right?)
    };
    let (next, own) = (difference(before.saturating_add(1)), difference(before));
    before.checked_sub(own?.checked_div(next?.checked_sub(own?)?)?)
}

fn is_of(value: &Value, ty: &Type) -> bool {
    match value {
        Value::Integer(_) | Value::BigInteger(_) => {
            matches!(ty, Type::Integer | Type::Real | Type::Date | Type::Instant)
        }
        Value::Real(_) => *ty == Type::Real,
        Value::String(_) => matches!(ty, Type::String | Type::Opaque(_)),
        _ => false,
    }
}

/// None for a type that only the solver can make a value of.
fn plain_values(machine: &Machine<'_>, Parameter { name, declared }: &Parameter) -> Vec<Value> {
    let mut values = match declared.ty {
        Type::Boolean => vec![Value::Boolean(true), Value::Boolean(false)],
        Type::Integer | Type::Real | Type::Date | Type::Instant => vec![Value::Integer(1)],
        Type::String | Type::Opaque(_) => vec![Value::String(format!("{name}1").into())],
        Type::Enum(class) => (0..machine.model.class(class).literals.len() as u32)
            .map(|it| Value::Enum(class, it))
            .collect(),
        // A test can always name the objects that it starts with, which come first.
        Type::Object(class) => machine
            .configuration
            .instances(machine.model, class)
            .take(2)
            .map(Value::Object)
            .collect(),
        _ => Vec::new(),
    };
    values.extend(declared.is_nullable().then_some(Value::Null));
    values
}

fn combinations(choices: &[Vec<Value>]) -> Vec<Vec<Value>> {
    let total = choices.iter().fold(1usize, |total, values| total.saturating_mul(values.len()));
    let stride = if total > COMBINATION_LIMIT && choices.len() > 1 { STRIDE } else { 1 };
    let combination = |number: usize| {
        let mut rest = number * stride % total;
        let pick = |values: &Vec<Value>| {
            let value = values[rest % values.len()].clone();
            rest /= values.len();
            value
        };
        choices.iter().map(pick).collect()
    };
    (0..if stride == 1 { total } else { COMBINATION_LIMIT }).map(combination).collect()
}
