//! What every lowering reads.

use oclave_model::{Db, Diagram, Name, Parsed, Scope, Severity, TextRange, TextSize};
use oclave_syntax::diagram::NoteIndex;

use crate::builder::Builder;
use crate::words::one_line;
use crate::{Context, ElementId, Kind};

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) db: &'a dyn Db,
    pub(crate) diagram: Diagram<'a>,
    pub(crate) parsed: &'a Parsed,
    /// Absent for a sketch.
    pub(crate) context: Option<Context>,
    pub(crate) classes: &'a Scope<'a>,
}

impl Source<'_> {
    pub(crate) fn builder(&self, kind: Kind) -> Builder {
        let first_line = self.parsed.text.lines().next().unwrap_or_default();
        let range = TextRange::up_to(TextSize::of(first_line));
        let mut builder =
            Builder::new(self.diagram.name(self.db).clone(), kind, self.context, range);
        // Directives just above `'@context` speak of the whole diagram.
        if let Some(context) = self.parsed.tree.directives_named("context").next() {
            let above =
                self.parsed.tree.directives.iter().take_while(|it| it.range != context.range);
            let above: Vec<_> = above.filter(|it| it.target == context.target).cloned().collect();
            tag_with(&mut builder, ElementId::DIAGRAM, &above);
        }
        builder
    }

    /// Gives an element the `'@req` and `'@allow` lines that stand before its statement.
    pub(crate) fn tag(&self, builder: &mut Builder, element: ElementId, statement: TextRange) {
        tag_with(builder, element, self.parsed.tree.directives_before(statement));
    }

    /// What a note says, as an expected result.
    pub(crate) fn note_phrase(&self, note: NoteIndex) -> Option<Name> {
        let body = &self.parsed.text[self.parsed.tree.notes[note].body];
        let lines: Vec<_> =
            body.lines().filter(|line| !line.trim_start().starts_with('\'')).collect();
        let words = one_line(&lines.join("\n"));
        (!words.is_empty()).then(|| format!("Note: {words}").into())
    }

    /// Nothing in a sketch is an error.
    pub(crate) fn severity(&self) -> Severity {
        if self.context.is_some() { Severity::Error } else { Severity::Warning }
    }
}

fn tag_with(
    builder: &mut Builder,
    element: ElementId,
    directives: &[oclave_syntax::diagram::Directive],
) {
    if directives.is_empty() {
        return;
    }
    let element = builder.element_mut(element);
    element.requirements = oclave_model::requirements(directives);
    let allowances = oclave_model::allowances(directives).into_iter();
    element.waivers = allowances.map(|allowance| (allowance.code, allowance.reason)).collect();
}
