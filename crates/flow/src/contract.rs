//! One call of one operation as a graph, so that a contract can be judged with no diagram.

use oclave_model::TextRange;
use oclave_model::ir::{
    ClassId, Classes, Contract, Declared, Expr, ExprKind, Model, OperationId, Type,
};

use crate::builder::Builder;
use crate::vag::*;

/// A test calls `operation` on an instance of `class`. With `promised`, the contract that callers of a
/// superclass rely on, the call must also accept what that accepts and give what that promises.
pub fn single_call(
    model: &Model,
    (class, operation): (ClassId, OperationId),
    promised: Option<&Contract>,
) -> Vag {
    let declared = model.operation(operation);
    let context = Some(Context { class, operation: Some(operation) });
    let mut builder =
        Builder::new(declared.name.clone(), Kind::Sequence, context, TextRange::default());
    // The graph's first variables are laid out as a contract's frame is.
    let target = builder.variable("self".into(), Declared::plain(Type::Object(class)));
    let parameters: Vec<_> = declared
        .parameters
        .iter()
        .map(|it| builder.variable(it.name.clone(), it.declared.clone()))
        .collect();
    let result = declared.result.clone().map(|result| builder.variable("result".into(), result));

    let arguments = parameters.iter().map(|parameter| builder.read(parameter)).collect();
    let call = Call {
        receiver: builder.read(&target),
        operation,
        arguments,
        parameters: Vec::new(),
        origin: Origin::Test,
    };
    let message =
        builder.element(ElementKind::Message, &declared.name, &declared.name, TextRange::default());
    let mut sending =
        Node { control: vec![Action::Call(call)], ..Node::new(NodeKind::Message, Some(message)) };
    let mut after = Node::default();
    if let Some(promised) = promised {
        let condition = |words: String, test: Expr, blame| Condition {
            words: words.into(),
            binding: None,
            test,
            blame,
        };
        for clause in &promised.preconditions {
            sending.conditions.push(condition(
                clause.expr.display(model).to_string(),
                clause.expr.clone(),
                Blame::Test,
            ));
        }
        for clause in
            model.contract(class, operation).iter().flat_map(|(_, own)| &own.preconditions)
        {
            let words = format!(
                "its precondition `{}` refuses a call that the superclass accepts",
                clause.expr.display(model)
            );
            sending.conditions.push(condition(words, clause.expr.clone(), Blame::Substitution));
        }
        for clause in &promised.postconditions {
            let words = format!(
                "it may break `{}`, which the superclass promises",
                clause.expr.display(model)
            );
            let mut test = clause.expr.clone();
            if remember_earlier(&mut test, &mut builder, &mut sending.effect) {
                after.conditions.push(condition(words, test, Blame::Substitution));
            }
        }
    }

    let wait = builder.then(builder.start(), Node::new(NodeKind::Wait, None));
    let at =
        builder.exit(wait, Guard::Stimulus(Stimulus::Call { target, operation, parameters }), None);
    let at = builder.then(at, sending);
    let at = builder.then(
        at,
        Node::performing([Action::Return(Return { reply: Reply::Unstated, result, of: None })]),
    );
    builder.then(at, after);
    builder.finish().0
}

/// Replaces each `@pre` by a variable that `saves` sets before the call. False if one is under an iterator.
fn remember_earlier(expr: &mut Expr, builder: &mut Builder, saves: &mut Vec<Action>) -> bool {
    let at_pre = match &mut expr.kind {
        ExprKind::Property { at_pre, .. }
        | ExprKind::Query { at_pre, .. }
        | ExprKind::AllInstances { at_pre, .. } => std::mem::take(at_pre),
        ExprKind::Builtin(oclave_model::ir::Builtin::IsNew, _) => return false,
        _ => false,
    };
    let mut is_whole = true;
    expr.for_each_child_mut(|child| is_whole &= remember_earlier(child, builder, saves));
    if at_pre {
        expr.walk(&mut |part| is_whole &= !matches!(part.kind, ExprKind::Local(_)));
    }
    if at_pre && is_whole {
        let earlier = builder.variable("earlier value".into(), Declared::plain(expr.ty.clone()));
        saves.push(builder.assign(&earlier, std::mem::replace(expr, builder.read(&earlier))));
    }
    is_whole
}
