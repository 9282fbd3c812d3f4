//! The clauses of a predicate, and when each decides it.

use indexmap::IndexMap;
use oclave_flow::{ElementId, NodeIndex, NodeKind, Vag};
use oclave_model::ir::{Builtin, Expr, ExprKind};

/// Each clause makes two copies of its predicate.
const CLAUSE_LIMIT: usize = 64;

/// A Boolean operand that has no Boolean operator of its own.
pub(super) struct Clause<'a> {
    pub(super) expr: &'a Expr,
    /// True where the predicate's value follows this clause's. Absent if it is the only one.
    pub(super) decides: Option<Expr>,
}

impl Clause<'_> {
    pub(super) fn while_deciding(&self, condition: Expr) -> Expr {
        self.decides
            .iter()
            .cloned()
            .fold(condition, |one, other| Expr::test(Builtin::And, [one, other]))
    }
}

pub(super) fn clauses(predicate: &Expr) -> Vec<Clause<'_>> {
    let mut leaves = Vec::new();
    collect(predicate, &mut leaves);
    let is_alone = leaves.len() == 1;
    let clause = |expr| Clause { expr, decides: (!is_alone).then(|| decides(predicate, expr)) };
    leaves.into_iter().filter(|leaf| is_written(leaf)).take(CLAUSE_LIMIT).map(clause).collect()
}

fn operands(expr: &Expr) -> Option<(Builtin, &[Expr])> {
    use Builtin::*;
    match &expr.kind {
        ExprKind::Builtin(builtin @ (Not | And | Or | Xor | Implies), operands) => {
            Some((*builtin, operands))
        }
        _ => None,
    }
}

fn collect<'a>(expr: &'a Expr, leaves: &mut Vec<&'a Expr>) {
    match operands(expr) {
        Some((_, operands)) => operands.iter().for_each(|operand| collect(operand, leaves)),
        None => leaves.push(expr),
    }
}

/// False for a constant, and for the counting that a loop does by itself.
fn is_written(clause: &Expr) -> bool {
    let mut is_written = !matches!(clause.kind, ExprKind::Literal(_) | ExprKind::Error);
    clause.walk(&mut |part| {
        is_written &= !matches!(&part.kind, ExprKind::Variable(it) if it.name.contains(' '))
    });
    is_written
}

/// A clause that keeps another from being `invalid`, as in `a <> null and a.open`, decides too.
fn decides(predicate: &Expr, clause: &Expr) -> Expr {
    let same =
        Expr::test(Builtin::Equal, [true, false].map(|value| with_value(predicate, clause, value)));
    Expr::test(
        Builtin::Or,
        [Expr::test(Builtin::IsUndefined, [same.clone()]), Expr::test(Builtin::Not, [same])],
    )
}

fn with_value(expr: &Expr, clause: &Expr, value: bool) -> Expr {
    match operands(expr) {
        _ if std::ptr::eq(expr, clause) => Expr::boolean(value),
        Some((builtin, operands)) => Expr::test(
            builtin,
            operands.iter().map(|it| with_value(it, clause, value)).collect::<Vec<_>>(),
        ),
        None => expr.clone(),
    }
}

/// Each guard in OCL with the nodes that evaluate it, by the branch that it opens and in the order of the text.
pub(crate) fn guards(vag: &Vag) -> IndexMap<(ElementId, &Expr), Vec<NodeIndex>> {
    let mut guards = IndexMap::<_, Vec<_>>::new();
    for (index, node) in vag.graph.node_indices().zip(vag.graph.node_weights()) {
        if let (NodeKind::Decision(guard), Some(decision)) = (&node.kind, node.element) {
            let branch = node.exits.first().and_then(|&exit| vag.graph[exit].element);
            guards.entry((branch.unwrap_or(decision), guard)).or_default().push(index);
        }
    }
    guards.sort_by_key(|(element, _), _| *element);
    guards
}
