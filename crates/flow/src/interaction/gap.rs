//! `dataflow-gap`: a name that exists in the diagram, used where it has not arrived.

use itertools::Itertools;
use oclave_model::ir::{Classes, OperationId, Type};
use oclave_model::{Code, Diagnostic, Edit, Name, TextRange, TextSize};
use oclave_syntax::ocl::Identifier;

use super::Lowering;
use super::cast::Who;
use super::cursor::{Cursor, Known};
use crate::ElementId;

/// How to close a gap: every one of these calls takes the value as one more argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handover {
    /// Of the diagnostic.
    pub range: TextRange,
    pub name: Name,
    pub ty: Type,
    /// Each operation that needs the new parameter, with the edit to its message.
    pub calls: Vec<(OperationId, Edit)>,
}

pub(super) struct CallSite {
    pub(super) from: Who,
    pub(super) to: Who,
    pub(super) operation: OperationId,
    /// Where one more argument goes, and what must stand around it.
    pub(super) opening: (TextSize, [&'static str; 2]),
    /// The call before it on the same paths.
    pub(super) before: Option<usize>,
}

/// A name that its reader does not know. Whether any lifeline ever has it shows only at the end.
pub(super) struct Unknown {
    name: Identifier,
    reader: Who,
    branch: Option<ElementId>,
    /// The reader has it on other paths.
    is_partial: bool,
    holders: Vec<(Who, Type)>,
    trail: Option<usize>,
}

impl Lowering<'_> {
    pub(super) fn note_unknown(&mut self, cursor: &Cursor, reader: Who, name: Identifier) {
        let has = |who: Who| match cursor.known.get(&(who, name.text.clone())) {
            Some(Known::Always(variable)) => Some(self.builder.read(variable).ty),
            _ => {
                let held =
                    self.objects.get(&who).and_then(|object| self.builder.read(object).ty.class());
                let class = held.or_else(|| self.class_of(who))?;
                Some(self.source.classes.property_named(class, &name.text)?.declared.ty.clone())
            }
        };
        let insiders = (0..self.cast.lifelines.len()).map(Who).filter(|&who| !self.is_outside(who));
        let holders = insiders.filter_map(|who| Some((who, has(who)?))).collect();
        let (branch, is_partial) = match cursor.known.get(&(reader, name.text.clone())) {
            Some(Known::Except(branch)) => (*branch, true),
            _ => (cursor.branch, false),
        };
        self.unknown.push(Unknown {
            name,
            reader,
            branch,
            is_partial,
            holders,
            trail: cursor.trail,
        });
    }

    /// Turns the `unknown-name` of each unknown from `first` on into a gap, if it is one.
    pub(super) fn report_gaps(&mut self, first: usize) {
        for unknown in self.unknown.split_off(first) {
            let Some(gap) = self.gap(&unknown) else { continue };
            let diagnostics = &mut self.builder.sink.diagnostics;
            let is_replaced = |found: &&mut Diagnostic| {
                found.code == Code::UnknownName && found.range == gap.range
            };
            if let Some(found) = diagnostics.iter_mut().find(is_replaced) {
                *found = gap;
                let handover = self.handover(&unknown).filter(|_| self.referrers.is_empty());
                self.builder.handovers.extend(handover);
            }
        }
    }

    fn gap(&self, unknown: &Unknown) -> Option<Diagnostic> {
        let (name, reader) = (&unknown.name.text, &self.cast[unknown.reader].name.text);
        let names = |lifelines: &mut dyn Iterator<Item = Who>| {
            lifelines
                .sorted()
                .dedup()
                .map(|who| format!("`{}`", self.cast[who].name.text))
                .join(" and ")
        };
        let holders = names(&mut unknown.holders.iter().map(|(who, _)| *who));
        let elsewhere =
            self.slots.keys().filter(|(who, other, ..)| other == name && !self.is_outside(*who));
        let elsewhere = names(&mut elsewhere.map(|(who, ..)| *who));
        let is_lifeline = self
            .cast
            .lifelines
            .iter()
            .any(|lifeline| lifeline.name.text == *name && !lifeline.is_outside);
        let (holder, help) = if unknown.is_partial {
            (String::from("it has it only on other paths"), "Give it a value on that path too.")
        } else if !holders.is_empty() {
            let verb = if unknown.holders.len() == 1 { "has" } else { "have" };
            (
                format!("only {holders} {verb} it"),
                "Pass it as an argument, or return it in a reply.",
            )
        } else if !elsewhere.is_empty() {
            (
                format!("it reaches {elsewhere} only later, or on another path"),
                "Use it after the message that gives it.",
            )
        } else if is_lifeline {
            (
                String::from("it has no link to that object"),
                "Pass the object as an argument, or add an association.",
            )
        } else {
            return None;
        };
        let path = unknown.branch.map(|branch| {
            format!(" on the path where {}", self.builder.vag().element(branch).label)
        });
        let message =
            format!("`{reader}` does not know `{name}`{}: {holder}", path.unwrap_or_default());
        Some(Diagnostic::error(Code::DataflowGap, unknown.name.range, message).with_help(help))
    }

    /// Follows the calls that led to the reader back to a lifeline that has the value.
    fn handover(&self, unknown: &Unknown) -> Option<Handover> {
        let name = &unknown.name.text;
        let (mut needy, mut calls) = (unknown.reader, Vec::new());
        for site in std::iter::successors(unknown.trail, |&index| self.calls[index].before)
            .map(|index| &self.calls[index])
        {
            if site.to != needy || site.from == needy {
                continue;
            }
            let (at, [before, after]) = site.opening;
            calls.push((
                site.operation,
                Edit { range: TextRange::empty(at), text: format!("{before}{name}{after}") },
            ));
            if let Some((_, ty)) = unknown.holders.iter().find(|(who, _)| *who == site.from) {
                return Some(Handover {
                    range: unknown.name.range,
                    name: name.clone(),
                    ty: ty.clone(),
                    calls,
                });
            }
            needy = site.from;
        }
        None
    }
}
