//! Checks that the labels of every kind of typed behaviour share.

use oclave_model::ir::{Classes, Expr, ExprKind, Place};
use oclave_model::{Code, Diagnostic, Sink, TextRange};

/// The property that `target`, the checked left side of a `:=`, writes.
pub(crate) fn place_of(
    target: Expr,
    range: TextRange,
    classes: &dyn Classes,
    sink: &mut Sink,
) -> Option<Place> {
    let message = match target.kind {
        ExprKind::Error => return None,
        ExprKind::Property { source, property, .. } => match classes.property(property) {
            found if found.is_derived => {
                format!("`{}` is derived, so it cannot be assigned", found.name)
            }
            found if found.is_read_only => {
                format!("`{}` is read-only, so it cannot be assigned", found.name)
            }
            _ => return Some(Place::Property { object: source.map(|source| *source), property }),
        },
        _ => "only a name or a property of one object can be assigned".to_owned(),
    };
    sink.report(Diagnostic::error(Code::TypeMismatch, range, message));
    None
}
