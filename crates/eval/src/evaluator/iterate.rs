//! OCL's iterators.

use oclave_model::ir::{Builtin, CollectionKind, Expr, ExprKind, Iteration, Type};
use rustc_hash::FxHashSet;

use super::builtins::Junction;
use super::{Evaluator, Outcome, Scope};
use crate::limit::SIZE;
use crate::{Collection, Limit, Slot, Value, library};

/// One iteration in progress.
struct Rounds<'a, 's> {
    source: Collection,
    body: &'a Expr,
    /// The kind of the result, where that is a collection.
    kind: CollectionKind,
    scope: &'s Scope<'s>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn iteration(&mut self, expr: &'a Expr, scope: &Scope) -> Outcome {
        let (ExprKind::Iterate { source, body, .. } | ExprKind::Fold { source, body, .. }) =
            &expr.kind
        else {
            return Ok(Value::Invalid);
        };
        let Value::Collection(source) = self.value(source, scope)? else {
            return Ok(Value::Invalid);
        };
        let was_repeating = self.memory.is_repeating;
        self.memory.is_repeating |= source.items().len() > 2;
        let kind = result_kind(expr, source.kind());
        let rounds = Rounds { source, body, kind, scope };
        let result = match &expr.kind {
            ExprKind::Fold { initial, .. } => self.fold(&rounds, initial),
            ExprKind::Iterate { iteration, .. } => self.iterate(*iteration, &rounds),
            _ => Ok(Value::Invalid),
        };
        self.memory.is_repeating = was_repeating;
        result
    }

    fn iterate(&mut self, iteration: Iteration, rounds: &Rounds<'a, '_>) -> Outcome {
        match iteration {
            Iteration::ForAll | Iteration::Exists => {
                let mut junction = Junction::settled_by(iteration == Iteration::Exists);
                for item in rounds.source.items() {
                    if junction.add(self.apart(|this| this.round(rounds, item))?) {
                        break;
                    }
                }
                Ok(self.take(junction.result()))
            }
            Iteration::One | Iteration::Any | Iteration::Select | Iteration::Reject => {
                self.filter(iteration, rounds)
            }
            Iteration::Collect | Iteration::CollectNested => self.collect(iteration, rounds),
            Iteration::IsUnique => Ok(self.bodies(rounds)?.map_or(Value::Invalid, |keys| {
                let mut seen = FxHashSet::with_capacity_and_hasher(keys.len(), Default::default());
                keys.iter().all(|key| seen.insert(key)).into()
            })),
            Iteration::SortedBy => self.sorted_by(rounds),
            Iteration::Closure => self.closure(rounds),
        }
    }

    #[inline]
    fn round(&mut self, rounds: &Rounds<'a, '_>, item: &Value) -> Outcome {
        self.budget.spend(1)?;
        self.with_local(Slot::fixed(item.clone()), rounds.body, rounds.scope)
    }

    /// The body's value for each item, unless one is invalid.
    fn bodies(&mut self, rounds: &Rounds<'a, '_>) -> Result<Option<Vec<Value>>, Limit> {
        let mut values = Vec::with_capacity(rounds.source.items().len());
        for item in rounds.source.items() {
            match self.round(rounds, item)? {
                Value::Invalid => return Ok(None),
                value => values.push(value),
            }
        }
        Ok(Some(values))
    }

    fn filter(&mut self, iteration: Iteration, rounds: &Rounds<'a, '_>) -> Outcome {
        let mut kept = Vec::new();
        for item in rounds.source.items() {
            match self.round(rounds, item)? {
                Value::Boolean(holds) if holds == (iteration == Iteration::Reject) => {}
                Value::Boolean(_) => kept.push(item.clone()),
                _ => return Ok(Value::Invalid),
            }
        }
        Ok(match iteration {
            Iteration::One => (kept.len() == 1).into(),
            Iteration::Any => {
                self.is_open |= kept.iter().any(|item| *item != kept[0]);
                kept.into_iter().next().unwrap_or(Value::Invalid)
            }
            _ => Value::collection(rounds.kind, kept),
        })
    }

    fn collect(&mut self, iteration: Iteration, rounds: &Rounds<'a, '_>) -> Outcome {
        let Some(mut values) = self.bodies(rounds)? else { return Ok(Value::Invalid) };
        let is_nested = values.iter().any(|value| value.as_collection().is_some());
        if iteration == Iteration::Collect && is_nested {
            self.is_open |=
                rounds.kind.is_ordered() && values.iter().any(library::takes_free_order);
            let mut flat = Vec::new();
            for value in &values {
                library::flatten_into(&mut flat, value);
                if flat.len() > SIZE {
                    return Err(Limit::Size);
                }
            }
            values = flat;
        }
        self.budget.admit(Value::collection(rounds.kind, values))
    }

    /// Items with equal keys keep their order, which is a free choice if they had none.
    fn sorted_by(&mut self, rounds: &Rounds<'a, '_>) -> Outcome {
        let keys = self.bodies(rounds)?.filter(|keys| !keys.iter().any(Value::is_null));
        let Some(keys) = keys else { return Ok(Value::Invalid) };
        let mut pairs: Vec<_> = keys.iter().zip(rounds.source.items()).collect();
        pairs.sort_by_key(|(key, _)| *key);
        self.is_open |= !rounds.source.kind().is_ordered()
            && pairs.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
        Ok(Value::collection(rounds.kind, pairs.into_iter().map(|(_, it)| it.clone()).collect()))
    }

    /// The source and everything that it leads to, depth first.
    fn closure(&mut self, rounds: &Rounds<'a, '_>) -> Outcome {
        let mut pending: Vec<Value> = rounds.source.items().iter().rev().cloned().collect();
        let (mut seen, mut reached) = (FxHashSet::default(), Vec::new());
        while let Some(item) = pending.pop() {
            if item.is_null() || !seen.insert(item.clone()) {
                continue;
            }
            let next = self.round(rounds, &item)?;
            if next.is_invalid() {
                return Ok(next);
            }
            self.is_open |= rounds.kind.is_ordered() && library::takes_free_order(&next);
            self.budget.spend(next.elements().len())?;
            pending.extend(next.elements().iter().rev().cloned());
            reached.push(item);
            if reached.len() > SIZE {
                return Err(Limit::Size);
            }
        }
        Ok(Value::collection(rounds.kind, reached))
    }

    fn fold(&mut self, rounds: &Rounds<'a, '_>, initial: &'a Expr) -> Outcome {
        let slot = (self.locals.len() - rounds.scope.base) as u32 + 1;
        self.is_open |=
            rounds.source.has_free_order() && !ignores_order(rounds.body, slot, &mut None);
        let mut accumulator = self.value(initial, rounds.scope)?;
        for item in rounds.source.items() {
            self.budget.spend(1)?;
            self.bind(Slot::fixed(item.clone()));
            let next = self.with_local(Slot::fixed(accumulator), rounds.body, rounds.scope);
            self.locals.pop();
            accumulator = next?;
        }
        Ok(accumulator)
    }
}

fn result_kind(expr: &Expr, source: CollectionKind) -> CollectionKind {
    use CollectionKind::{Bag, Collection, OrderedSet, Sequence, Set};
    let either = |test, yes, no| if test { yes } else { no };
    match (&expr.ty, &expr.kind) {
        (Type::Collection(kind, _), _) if *kind != Collection => *kind,
        (_, ExprKind::Iterate { iteration, .. }) => match iteration {
            Iteration::Collect | Iteration::CollectNested => {
                either(source.is_ordered(), Sequence, Bag)
            }
            Iteration::SortedBy => either(source.is_unique(), OrderedSet, Sequence),
            Iteration::Closure => either(source.is_ordered(), OrderedSet, Set),
            _ => source,
        },
        _ => source,
    }
}

/// Whether the body of an `iterate` plainly gives the same result in any order: it keeps the accumulator
/// or combines it with something else, always by the one commutative `operator`.
fn ignores_order(body: &Expr, accumulator: u32, operator: &mut Option<Builtin>) -> bool {
    let is_free = |expr: &Expr| {
        let mut is_free = true;
        expr.walk(&mut |part| {
            is_free &= !matches!(&part.kind, ExprKind::Local(local) if local.slot == accumulator);
        });
        is_free
    };
    match &body.kind {
        ExprKind::Local(local) => local.slot == accumulator,
        ExprKind::Let { value, body, .. } => {
            is_free(value) && ignores_order(body, accumulator, operator)
        }
        ExprKind::If(parts) => {
            is_free(&parts[0])
                && parts[1..].iter().all(|it| ignores_order(it, accumulator, operator))
        }
        ExprKind::Builtin(builtin, arguments) if *operator.get_or_insert(*builtin) == *builtin => {
            let is_unordered = matches!(body.ty, Type::Collection(kind, _) if !kind.is_ordered());
            let (commutes, swaps) = match builtin {
                Builtin::Add => (body.ty != Type::String, true),
                Builtin::Multiply | Builtin::Max | Builtin::Min => (true, true),
                Builtin::And | Builtin::Or | Builtin::Xor => (true, true),
                Builtin::Union | Builtin::Intersection => (is_unordered, true),
                Builtin::Including => (is_unordered, false),
                Builtin::Subtract | Builtin::Excluding => (true, false),
                _ => (false, false),
            };
            let [left, right] = &arguments[..] else { return false };
            commutes
                && (is_free(right) && ignores_order(left, accumulator, operator)
                    || swaps && is_free(left) && ignores_order(right, accumulator, operator))
        }
        _ => false,
    }
}
