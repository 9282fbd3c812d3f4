//! `ref`: one typed sequence diagram inside another.

use oclave_model::ir::Classes;
use oclave_model::{Code, Diagnostic, TextRange, diagrams, parsed, visible_files};
use oclave_syntax::diagram::{Body, Text};

use super::Lowering;
use super::cast::Who;
use super::cursor::Cursor;
use super::script::{self, Step};
use crate::source::Source;
use crate::words::one_line;

/// Each `ref` is a copy of its diagram, and copies within copies multiply.
const REFERENCE_LIMIT: usize = 500;

impl Lowering<'_> {
    /// Lowers the named diagram in place, on the lifelines of the same names.
    pub(super) fn reference(
        &mut self,
        cursor: Cursor,
        label: &Text,
        range: TextRange,
    ) -> Vec<Cursor> {
        let (outer, name) = (self.source, one_line(&label.text));
        let db = outer.db;
        let files = visible_files(db, outer.diagram.file(db)).iter().rev();
        let named =
            files.flat_map(|&file| diagrams(db, file)).filter(|diagram| *diagram.name(db) == name);
        let target =
            named.map(|&diagram| (diagram, parsed(db, diagram))).find_map(|(diagram, parsed)| {
                let Body::Sequence(sequence) = &parsed.tree.body else { return None };
                Some((Source { diagram, parsed, ..outer }, sequence))
            });
        self.references_made += 1;
        let refusal = match target {
            None => Some((
                Code::UnknownName,
                format!("there is no sequence diagram `{name}`"),
                "Name one by its `@startuml name`, in this file or an imported one.",
            )),
            Some((inner, _))
                if inner.diagram == outer.diagram || self.referrers.contains(&inner.diagram) =>
            {
                Some((
                    Code::Syntax,
                    format!("`{name}` refers to itself"),
                    "Draw the repetition as a `loop`.",
                ))
            }
            Some(_) if self.references_made > REFERENCE_LIMIT => Some((
                Code::Syntax,
                format!("this diagram expands to more than {REFERENCE_LIMIT} references"),
                "Test the inner diagrams on their own.",
            )),
            Some(_) => None,
        };
        let (Some((inner, sequence)), None) = (target, &refusal) else {
            let found = refusal.map(|(code, message, help)| {
                Diagnostic::error(code, label.range, message).with_help(help)
            });
            self.builder.sink.diagnostics.extend(found);
            return vec![cursor];
        };

        let sink = std::mem::take(&mut self.builder.sink);
        let (elements, unknown) = (self.builder.vag().elements.len(), self.unknown.len());
        let mut steps = self.cast.borrowed(|cast| script::read(inner, sequence, cast, true));
        self.adopt(&cursor, &mut steps);
        self.source = inner;
        let order = std::mem::take(&mut self.order);
        self.referrers.push(outer.diagram);
        let mut cursors = self.steps(vec![cursor], &steps);
        self.referrers.pop();
        self.order = order;
        self.source = outer;

        cursors.iter_mut().for_each(|cursor| cursor.is_breaking = false);
        self.builder.move_elements(elements, range);
        self.report_gaps(unknown);
        let inner_sink = std::mem::replace(&mut self.builder.sink, sink);
        let faults =
            inner.parsed.tree.errors.iter().map(Diagnostic::from).chain(inner_sink.diagnostics);
        let relocated = |found: Diagnostic| Diagnostic {
            range: label.range,
            message: format!("in `{name}`: {}", found.message),
            fixes: Vec::new(),
            ..found
        };
        self.builder.sink.diagnostics.extend(faults.map(relocated));
        cursors
    }

    /// What stands outside a diagram that is referred to is the lifeline that refers to it. If that lifeline
    /// has just been called by the diagram's first message, the diagram is the body of that call.
    fn adopt(&self, cursor: &Cursor, steps: &mut Vec<Step>) {
        let Some(top) = cursor.stack.last() else { return };
        let operation =
            top.operation.map(|operation| &self.source.classes.operation(operation).name);
        let repeats_call = matches!(steps.first(), Some(Step::Send(send)) if self.is_outside(send.from)
            && send.to == top.receiver
            && operation.is_some_and(|name| send.label.text.split('(').next().is_some_and(|head| head.trim_end().ends_with(name.as_str()))));
        if repeats_call {
            steps.remove(0);
        }
        self.replace_outside(steps, if repeats_call { top.caller } else { top.receiver });
    }

    fn replace_outside(&self, steps: &mut [Step], stand_in: Who) {
        for step in steps {
            match step {
                Step::Send(send) => {
                    for end in [&mut send.from, &mut send.to] {
                        if self.is_outside(*end) {
                            *end = stand_in;
                        }
                    }
                }
                Step::Fragment(_, operands) => {
                    operands
                        .iter_mut()
                        .for_each(|operand| self.replace_outside(&mut operand.steps, stand_in));
                }
                _ => {}
            }
        }
    }
}
