//! Computes a costly sub-expression once for as long as the variables in it keep their values. This is what
//! makes `allInstances()->isUnique(…)` linear even as an invariant of every object.

use std::marker::PhantomData;

use oclave_model::ir::{Builtin, Expr, ExprKind, Type};
use rustc_hash::FxHashMap;

use super::{Evaluator, Outcome, Scope};
use crate::{Configuration, Slot};

#[derive(Default)]
pub(super) struct Memory<'a> {
    /// Nothing is worth remembering until something repeats.
    pub(super) is_repeating: bool,
    stamps: u64,
    /// By address, which cannot pass to another expression or configuration during `'a`.
    entries: FxHashMap<(usize, usize), Entry>,
    borrowed: PhantomData<(&'a Expr, &'a Configuration)>,
}

struct Entry {
    dependence: Dependence,
    /// With the stamp of the binding under which it was computed.
    result: Option<(u64, Slot)>,
}

/// The innermost binding that an expression reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dependence {
    Nothing,
    Frame,
    Local(usize),
}

impl Memory<'_> {
    #[inline]
    pub(super) fn next_stamp(&mut self) -> u64 {
        self.stamps += 1;
        self.stamps
    }
}

#[inline]
pub(super) fn is_costly(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Builtin(Builtin::Size | Builtin::IsEmpty | Builtin::NotEmpty, _) => false,
        ExprKind::Builtin(Builtin::Includes | Builtin::Excludes, _) => false,
        ExprKind::Builtin(_, arguments) => {
            matches!(arguments.first(), Some(Expr { ty: Type::Collection(..), .. }))
        }
        ExprKind::TypeOperation(..) => matches!(expr.ty, Type::Collection(..)),
        ExprKind::AllInstances { .. } | ExprKind::Collection(..) | ExprKind::Query { .. } => true,
        ExprKind::Iterate { .. } | ExprKind::Fold { .. } => true,
        _ => false,
    }
}

/// `depth` bindings enclose `expr`.
fn dependence(expr: &Expr, depth: usize) -> Dependence {
    let mut innermost = Dependence::Nothing;
    expr.walk(&mut |part| match &part.kind {
        ExprKind::Variable(_) => innermost = innermost.max(Dependence::Frame),
        ExprKind::Local(local) if (local.slot as usize) < depth => {
            innermost = innermost.max(Dependence::Local(local.slot as usize));
        }
        _ => {}
    });
    innermost
}

impl<'a> Evaluator<'a> {
    /// For one that is about to evaluate the same expressions over many frames.
    pub(crate) fn repeating(mut self) -> Self {
        self.memory.is_repeating = true;
        self
    }

    pub(super) fn reused(&mut self, expr: &'a Expr, scope: &Scope) -> Outcome {
        let depth = self.locals.len() - scope.base;
        let key = (std::ptr::from_ref(expr).addr(), std::ptr::from_ref(self.current).addr());
        let entry = self.memory.entries.entry(key);
        let entry =
            entry.or_insert_with(|| Entry { dependence: dependence(expr, depth), result: None });
        let stamp = match entry.dependence {
            Dependence::Nothing => 0,
            Dependence::Frame if depth > 0 => scope.stamp,
            Dependence::Local(slot) if slot + 1 < depth => self.locals[scope.base + slot].stamp,
            // It is reached once for each value of its innermost variable.
            _ => return self.compound(expr, scope),
        };
        if let Some((_, result)) = entry.result.as_ref().filter(|(other, _)| *other == stamp) {
            self.is_open |= result.is_open;
            return Ok(result.value.clone());
        }
        let result = self.apart(|this| this.compound(expr, scope))?;
        self.memory.entries.entry(key).and_modify(|it| it.result = Some((stamp, result.clone())));
        Ok(self.take(result))
    }
}
