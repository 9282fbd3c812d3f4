//! Binds OCL to its contexts.

use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, ClauseKind, Identifier, Subject};

use super::Placed;
use super::builder::{Builder, DraftIndex, Site};
use super::features::Derivation;
use super::members::DefaultValue;
use crate::constraints::{
    Attachment, Binding, Member, Occurrence, Source, Target, document, parameters_agree, passages,
};
use crate::ir::{Class, ClassId, Classes, Operation};
use crate::names::{
    count_parameters, resolve_class, resolve_operation, resolve_property, slice_of,
};
use crate::scope::Sources;
use crate::{Code, Db, Diagnostic, Name, Severity, Sink, Symbol, TextRange, TextSize};

impl Classes for Builder<'_> {
    fn class(&self, id: ClassId) -> &Class {
        Builder::class(self, id)
    }

    fn class_named(&self, name: &str) -> Option<&Class> {
        self.by_id.get(&ClassId::named(name)).map(|&draft| &self.drafts[draft].class)
    }

    fn class_names(&self) -> Vec<Name> {
        self.drafts.iter().map(|draft| draft.class.name.clone()).collect()
    }
}

/// A passage on its sheet.
#[derive(Clone, Copy)]
pub(super) struct Reader<'db> {
    pub(super) sheet: usize,
    occurrence: &'db Occurrence<'db>,
    text: &'db str,
    pub(super) contexts: &'db [ocl::Context],
}

impl Reader<'_> {
    pub(super) fn offset(self) -> TextSize {
        self.occurrence.offset
    }

    pub(super) fn text(self, range: TextRange) -> Text {
        Text { text: self.text[range].into(), range: range + self.offset() }
    }

    pub(super) fn name(self, name: &Identifier) -> Text {
        Text { text: name.text.clone(), range: name.range + self.offset() }
    }
}

impl<'db> Builder<'db> {
    pub(super) fn bind_passages(&mut self, db: &'db dyn Db, sources: Sources<'db>) {
        let mut readers = Vec::new();
        for (sheet, own) in self.sheets.iter().enumerate() {
            for occurrence in &passages(db, own.unit).all {
                let document = document(db, occurrence.passage);
                // In a sketch, what does not parse is prose.
                if own.is_typed || document.errors.is_empty() {
                    let (text, contexts) = (occurrence.passage.text(db), &document.tree.contexts);
                    readers.push(Reader { sheet, occurrence, text, contexts });
                }
            }
        }
        // Any context may name a feature that a later one defines.
        self.read_definitions(&readers);
        for reader in readers {
            let targets: Vec<_> =
                reader.contexts.iter().map(|it| self.bind_context(reader, it)).collect();
            let is_on_class = matches!(reader.occurrence.attachment, Attachment::Class { .. });
            let is_typed = self.sheets[reader.sheet].is_typed;
            if is_on_class || is_typed || targets.iter().any(Option::is_some) {
                let use_case = match &reader.occurrence.attachment {
                    Attachment::UseCase(name) => Some(name.clone()),
                    _ => None,
                };
                let source = Source::Passage { passage: reader.occurrence.passage, use_case };
                let binding = Binding::new(db, sources, source, is_typed, targets);
                self.place(db, binding, reader.sheet, reader.offset());
            }
        }
    }

    pub(super) fn bind_defaults(
        &mut self,
        db: &'db dyn Db,
        sources: Sources<'db>,
        defaults: Vec<DefaultValue>,
    ) {
        for DefaultValue { place, property, text, is_derivation } in defaults {
            let is_typed = self.sheets[place.sheet].is_typed;
            let is_derivation = is_derivation && is_typed;
            if is_derivation {
                self.derivations.push(Derivation {
                    property,
                    draft: place.draft,
                    site: place.site(text.range),
                });
            }
            let class = self.drafts[place.draft].class.id;
            let target = Target { class, member: Member::Property(property) };
            let source = Source::Default { class, text: text.text.clone(), is_derivation };
            let binding = Binding::new(db, sources, source, is_typed, vec![Some(target)]);
            self.place(db, binding, place.sheet, text.range.start());
        }
    }

    fn place(&mut self, db: &'db dyn Db, binding: Binding<'db>, sheet: usize, offset: TextSize) {
        self.sheets[sheet].bindings.push(Placed { binding, offset });
        if matches!(binding.source(db), Source::Passage { use_case: Some(_), .. }) {
            return;
        }
        for target in binding.targets(db).iter().flatten() {
            let bindings = &mut self.drafts[self.by_id[&target.class]].bindings;
            if bindings.last() != Some(&binding) {
                bindings.push(binding);
            }
        }
    }

    /// The class, and the member that is named without a signature.
    pub(super) fn context_class(
        &self,
        reader: Reader,
        context: &ocl::Context,
        sink: &mut Sink,
    ) -> Option<(DraftIndex, Option<Text>)> {
        let Some(header) = &context.header else {
            if let Attachment::Class { name, package, member } = &reader.occurrence.attachment
                && let Some(draft) = self.find(reader.sheet, name, *package)
            {
                return Some((draft, member.as_deref().cloned()));
            }
            let range = context.clauses.first()?.keyword + reader.offset();
            let found = Diagnostic::error(Code::Syntax, range, "this clause belongs to no class");
            sink.report(found.with_help("Write `context Class` above it."));
            return None;
        };
        let package = context.package.as_ref().map(|path| path.to_string().into());
        let package: Option<Name> = package.or_else(|| reader.occurrence.package.clone());
        let spell = |path: &ocl::Path| {
            let plain = if path.qualifiers.is_empty() {
                path.name.text.clone()
            } else {
                path.to_string().into()
            };
            let inside = package.as_ref().map(|package| Name::new(format!("{package}::{plain}")));
            let text = inside.filter(|name| self.class_named(name).is_some()).unwrap_or(plain);
            Text { text, range: path.name.range + reader.offset() }
        };
        let mut written = (spell(&header.class), None);
        if let Some(owner) = header.class.parent()
            && matches!(header.subject, Subject::Class { .. })
            && self.class_named(&written.0.text).is_none()
        {
            written = (spell(&owner), Some(reader.name(&header.class.name)));
        }
        Some((self.by_id[&resolve_class(self, &written.0, sink)?], written.1))
    }

    fn bind_context(&mut self, reader: Reader, context: &ocl::Context) -> Option<Target> {
        let mut sink = std::mem::take(&mut self.sheets[reader.sheet].sink);
        let reported = sink.diagnostics.len();
        let class = self.context_class(reader, context, &mut sink);
        let draft = class.as_ref().map(|class| class.0);
        let member = class.and_then(|(draft, bare)| {
            self.context_member(reader, context, (draft, bare), &mut sink)
        });
        if !self.sheets[reader.sheet].is_typed {
            sink.diagnostics.truncate(reported);
        }
        if let Some(draft) = draft {
            let new = &sink.diagnostics[reported..];
            self.drafts[draft].has_errors |=
                new.iter().any(|found| found.severity == Severity::Error);
        }
        self.sheets[reader.sheet].sink = sink;
        let (draft, mut member) = (draft?, member?);
        let is_use_case = matches!(reader.occurrence.attachment, Attachment::UseCase(_));
        for clause in context.clauses.iter().filter(|_| !is_use_case) {
            let site = Site { sheet: reader.sheet, range: clause.keyword + reader.offset() };
            self.apply(draft, &mut member, &clause.kind, site);
        }
        Some(Target { class: self.drafts[draft].class.id, member })
    }

    fn context_member(
        &self,
        reader: Reader,
        context: &ocl::Context,
        (draft, bare): (DraftIndex, Option<Text>),
        sink: &mut Sink,
    ) -> Option<Member> {
        let class = self.drafts[draft].class.id;
        let property = |name: &Text, sink: &mut Sink| {
            Some(Member::Property(resolve_property(self, class, name, sink)?.id))
        };
        match (context.header.as_ref().map(|header| &header.subject), bare) {
            (Some(Subject::Property { name, .. }), _) => property(&reader.name(name), sink),
            (Some(Subject::Operation { name, parameters, .. }), _) => {
                let name = reader.name(name);
                let overloads = self.operations_named(class, &name.text);
                let agrees = |it: &&&Operation| parameters_agree(self, reader.text, parameters, it);
                if let Some(exact) =
                    (overloads.len() > 1).then(|| overloads.iter().find(agrees)).flatten()
                {
                    sink.refer(name.range, Symbol::Operation(exact.id));
                    return Some(Member::Operation(exact.id));
                }
                resolve_operation(self, class, &name, Some(parameters.len()), sink)
                    .map(Member::Operation)
            }
            (_, Some(written)) => {
                let (name, rest) = written
                    .text
                    .split_once('(')
                    .map_or((written.as_str(), None), |it| (it.0, Some(it.1)));
                let name = slice_of(&written, name.split_whitespace().last().unwrap_or(name));
                let is_operation =
                    rest.is_some() || !self.operations_named(class, &name.text).is_empty();
                let is_about_value = || {
                    context
                        .clauses
                        .iter()
                        .any(|it| matches!(it.kind, ClauseKind::Derive(_) | ClauseKind::Init(_)))
                };
                if self.property_named(draft, &name.text).is_some() && !is_operation
                    || is_about_value()
                {
                    return property(&name, sink);
                }
                resolve_operation(self, class, &name, rest.map(count_parameters), sink)
                    .map(Member::Operation)
            }
            (_, None) => Some(Member::None),
        }
    }
}
