//! Holds a `context`'s signature against the class's.

use oclave_syntax::ocl::{Declaration, Header, Subject, TypeName};

use super::Member;
use crate::ir::{Classes, Declared, Operation, Type};
use crate::names::range_of;
use crate::schema::{UNTYPED, read_type, type_of};
use crate::{Code, Diagnostic, Sink, Symbol, TextRange};

/// Reads it as a class diagram would, so that one spelling is one type in both.
fn written_type(classes: &dyn Classes, text: &str, written: &TypeName, sink: &mut Sink) -> Type {
    let find = &mut |name: &str, _| {
        let class = classes.class_named(name)?;
        sink.refer(range_of(text, name), Symbol::Class(class.id));
        Some(type_of(class))
    };
    read_type(&text[written.range], find).ty
}

fn agrees(
    classes: &dyn Classes,
    text: &str,
    written: &TypeName,
    declared: &Type,
    sink: &mut Sink,
) -> bool {
    // A class that only a relation names does not take over a spelling such as `Date`.
    written_type(classes, text, written, sink) == *declared
        || read_type(&text[written.range], &mut |_, _| None).ty == *declared
}

pub(crate) fn parameters_agree(
    classes: &dyn Classes,
    text: &str,
    written: &[Declaration],
    operation: &Operation,
) -> bool {
    written.len() == operation.parameters.len()
        && written.iter().zip(&operation.parameters).all(|(written, parameter)| {
            let agrees =
                |ty| agrees(classes, text, ty, &parameter.declared.ty, &mut Sink::default());
            written.type_name.as_ref().is_none_or(agrees)
        })
}

pub(super) struct SignatureCheck<'a> {
    pub(super) classes: &'a dyn Classes,
    pub(super) text: &'a str,
    pub(super) sink: &'a mut Sink,
}

impl SignatureCheck<'_> {
    /// A header may leave out types and the result, but what it says must agree.
    pub(super) fn header(&mut self, header: &Header, member: Member) {
        match (&header.subject, member) {
            (Subject::Property { name, type_name }, Member::Property(id)) => {
                self.ty(&name.text, type_name, Some(&self.classes.property(id).declared));
            }
            (Subject::Operation { name, parameters, result }, Member::Operation(id)) => {
                let operation = self.classes.operation(id);
                self.parameters(name.range, parameters, operation);
                result.iter().for_each(|ty| self.ty(&name.text, ty, operation.result.as_ref()));
            }
            _ => {}
        }
    }

    fn parameters(&mut self, name: TextRange, written: &[Declaration], operation: &Operation) {
        if written.len() != operation.parameters.len() {
            let names: Vec<_> = operation.parameters.iter().map(|it| it.name.as_str()).collect();
            let message = format!("the class declares `{}({})`", operation.name, names.join(", "));
            return self.sink.report(mismatch(name, message));
        }
        for (index, (written, parameter)) in written.iter().zip(&operation.parameters).enumerate() {
            let (range, name) = (written.name.range, &parameter.name);
            self.sink.refer(range, Symbol::Parameter(operation.id, index as u32));
            if written.name.text != *name {
                let found = mismatch(range, format!("the class calls this parameter `{name}`"));
                self.sink.report(found.with_fix(
                    format!("Change to `{name}`"),
                    range,
                    name.as_str(),
                ));
            }
            written.type_name.iter().for_each(|ty| self.ty(name, ty, Some(&parameter.declared)));
        }
    }

    fn ty(&mut self, name: &str, written: &TypeName, declared: Option<&Declared>) {
        let declared = declared.map_or(&Type::Void, |declared| &declared.ty);
        if *declared == Type::Error || agrees(self.classes, self.text, written, declared, self.sink)
        {
            return;
        }
        let message = match declared {
            Type::Void => format!("the class declares `{name}` with no result"),
            ty if *ty == UNTYPED => format!("the class declares `{name}` with no type"),
            ty => format!("the class declares `{name}` as `{}`", ty.display(self.classes)),
        };
        self.sink.report(mismatch(written.range, message));
    }
}

fn mismatch(range: TextRange, message: String) -> Diagnostic {
    Diagnostic::error(Code::SignatureMismatch, range, message)
        .with_help("Make the `context` and the class agree.")
}
