//! What reading needs in every language: lines, multi-line text, faults and the layout.

use super::fault::{Fault, Outcome};
use super::{Language, checks};
use crate::diagram::lex::{Cursor, Mode, Names, stereotype_names};
use crate::diagram::lines::Lines;
use crate::diagram::statement::{self, Declaration, Ending, Statement};
use crate::diagram::{Body, Diagram, Note, Text};
use crate::span::{line_end, line_start, range, range_in, text_in};
use crate::{SyntaxError, TextRange};

/// How some lines may be laid out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) range: TextRange,
    pub(crate) depth: usize,
    /// The depth of comment lines just before it.
    pub(crate) comment_depth: usize,
    pub(crate) shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Only its indentation is free.
    Line,
    /// So is the spacing of the tokens that start at this offset.
    Tokens(Mode, usize),
    /// Lines that may only move together.
    Block,
    /// Lines that must stay as they are.
    Fixed,
}

/// What ends a run of lines.
#[derive(Clone, Copy)]
pub(super) struct Terminator {
    pub(super) name: &'static str,
    pub(super) accepts: fn(&str) -> bool,
}

impl Terminator {
    pub(super) const BRACE: Terminator = Terminator { name: "}", accepts: |line| line == "}" };
}

pub(super) struct Reader<'a> {
    pub(super) source: &'a str,
    pub(super) language: Language,
    pub(super) lines: Lines<'a>,
    pub(super) title: Option<Text>,
    pub(super) notes: Vec<Note>,
    /// A name may hold `::`, which otherwise leads to a member.
    pub(super) has_scoped_names: bool,
    errors: Vec<SyntaxError>,
    not_understood: Vec<TextRange>,
    /// Terminators that the rest of the text lacks; searching again would be quadratic.
    absent: Vec<&'static str>,
    /// How many more bytes may be searched for names, for the same reason.
    pub(super) search_left: usize,
    layout: Option<Vec<Layout>>,
    /// How many entries of the layout belong to earlier statements.
    placed: usize,
    /// The shape of the current statement's first line.
    pub(super) shape: Shape,
    /// The current statement divides a block, as `else` does, and is drawn level with its opener.
    pub(super) divides: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a str, language: Language, with_layout: bool) -> Self {
        Reader {
            source,
            language,
            lines: Lines::new(source),
            title: None,
            notes: Vec::new(),
            has_scoped_names: false,
            errors: Vec::new(),
            not_understood: Vec::new(),
            absent: Vec::new(),
            search_left: 16 * source.len(),
            layout: with_layout.then(Vec::new),
            placed: 0,
            shape: Shape::Line,
            divides: false,
        }
    }

    pub(super) fn text(&self, part: &str) -> Text {
        text_in(self.source, part)
    }

    /// A label, unless it is missing or empty.
    pub(super) fn label(&self, part: Option<&str>) -> Option<Text> {
        part.filter(|part| !part.is_empty()).map(|part| self.text(part))
    }

    pub(super) fn texts(&self, parts: &[&str]) -> Vec<Text> {
        parts.iter().map(|part| self.text(part)).collect()
    }

    pub(super) fn stereotypes(&self, run: Option<&str>) -> Vec<Text> {
        run.map_or_else(Vec::new, |run| stereotype_names(run).map(|name| self.text(name)).collect())
    }

    pub(super) fn range(&self, part: &str) -> TextRange {
        range_in(self.source, part)
    }

    /// From the start of `part` to the end of the line last read.
    pub(super) fn onward(&self, part: &str) -> &'a str {
        &self.source[self.range(part).start().into()..self.lines.end()]
    }

    pub(super) fn range_onward(&self, part: &str) -> TextRange {
        self.range_since(self.range(part))
    }

    /// From the start of `opener` to the end of the line last read.
    pub(super) fn range_since(&self, opener: TextRange) -> TextRange {
        range(opener.start().into(), self.lines.end())
    }

    pub(super) fn parse(&mut self, mode: Mode, text: &'a str) -> Outcome<'a, Statement<'a>> {
        // Failing in the grammar is slow, and a line with no arrow is no attempt at a link.
        let has_arrow = match mode {
            Mode::Message | Mode::Transition => text.contains('-'),
            Mode::Relation | Mode::Link => {
                text.bytes().any(|byte| matches!(byte, b'-' | b'.' | b'=' | b'~'))
            }
            _ => true,
        };
        if !has_arrow {
            return Err(Fault::Unknown);
        }
        let statement =
            statement::parse(mode, text).map_err(|rest| Fault::Malformed { mode, rest })?;
        self.shape = Shape::Tokens(mode, self.range(text).start().into());
        if self.language != Language::LegacyActivity {
            checks::colors(self, mode, text);
        }
        Ok(statement)
    }

    /// Parses what follows a declaration's keyword, which a blank must set apart.
    pub(super) fn declaration(
        &mut self,
        names: Names,
        mut cursor: Cursor<'a>,
    ) -> Outcome<'a, Declaration<'a>> {
        if !cursor.skip_space() && !cursor.at_end() {
            return Err(Fault::Unknown);
        }
        match self.parse(Mode::Declaration(names), cursor.rest)? {
            Statement::Declaration(declaration) => Ok(declaration),
            _ => Err(Fault::Unknown),
        }
    }

    /// Whether a body opens, on this line or by a `{` alone on the next.
    pub(super) fn opens(&mut self, ending: Ending) -> bool {
        ending == Ending::Open || self.brace_below(ending).is_some()
    }

    /// The same, for a statement whose `{` PlantUML accepts only at the end of its line.
    pub(super) fn opens_strictly(&mut self, ending: Ending) -> bool {
        let Some(brace) = self.brace_below(ending) else { return ending == Ending::Open };
        self.report(
            brace,
            Fault::misplaced(
                "this `{` cannot stand on a line of its own",
                "Move it to the end of the line above.",
            ),
        );
        true
    }

    fn brace_below(&mut self, ending: Ending) -> Option<&'a str> {
        let brace = (ending == Ending::None && self.lines.may_be_at_brace())
            .then(|| self.lines.next_if(|line| line == "{"))??;
        self.lay_out(self.range(brace), 0, Shape::Line);
        Some(brace)
    }

    /// The next line in a search for `terminator`; `None` if it is not to be found.
    pub(super) fn next_line_towards(&mut self, terminator: &'static str) -> Option<&'a str> {
        if self.absent.contains(&terminator) {
            return None;
        }
        self.lines.next().or_else(|| {
            self.absent.push(terminator);
            None
        })
    }

    /// Reads up to `terminator`, adding the lines before it to `lines`, and returns the closing line.
    pub(super) fn lines_until(
        &mut self,
        opener: &str,
        terminator: Terminator,
        lines: &mut Vec<&'a str>,
    ) -> Outcome<'a, &'a str> {
        let mark = self.lines.mark();
        let mut embedded = 0;
        while let Some(line) = self.next_line_towards(terminator.name) {
            if embedded == 0 && (terminator.accepts)(line) {
                return Ok(line);
            }
            // A diagram may be embedded between `{{` and `}}`.
            if line
                .strip_prefix("{{")
                .is_some_and(|kind| kind.bytes().all(|it| it.is_ascii_lowercase()))
            {
                embedded += 1;
            } else if embedded > 0 && line == "}}" {
                embedded -= 1;
            }
            lines.push(line);
        }
        self.lines.reset(mark);
        lines.clear();
        Err(self.unclosed(opener, terminator.name, lines))
    }

    /// Recovers from a missing `terminator` by taking the lines that are indented further than `opener`.
    pub(super) fn unclosed(
        &mut self,
        opener: &str,
        terminator: &str,
        lines: &mut Vec<&'a str>,
    ) -> Fault<'a> {
        let source = self.source;
        let column = |line: &str| {
            let start = range_in(source, line).start().into();
            start - line_start(source, start)
        };
        lines.extend(std::iter::from_fn(|| {
            self.lines.next_if(|line| column(line) > column(opener))
        }));
        Fault::misplaced(
            "this block is never closed",
            format!("Add `{terminator}` after its last line."),
        )
    }

    /// The raw text between the line last read and `terminator`, and whether that was found.
    pub(super) fn text_until(
        &mut self,
        opener: &str,
        terminator: Terminator,
        shape: Shape,
    ) -> (&'a str, Outcome<'a>) {
        let after_opener = line_end(self.source, self.lines.end());
        let closer = self.lines_until(opener, terminator, &mut Vec::new());
        let end = match closer {
            Ok(closer) => line_start(self.source, self.range(closer).start().into()),
            Err(_) => self.lines.end().max(after_opener),
        };
        let text = self.source[after_opener..end]
            .trim_start_matches(['\r', '\n'])
            .trim_end_matches(['\r', '\n']);
        if let Ok(closer) = closer {
            self.lay_out(self.range(text), 1, shape);
            let is_bare = closer.len() == 1 || Cursor::new(closer).eat_any(&["end", "</style"]);
            self.lay_out(self.range(closer), 0, if is_bare { Shape::Line } else { Shape::Fixed });
        }
        (text, closer.map(drop))
    }

    /// Records a later part of the current statement, `depth` levels further in.
    pub(super) fn lay_out(&mut self, range: TextRange, depth: usize, shape: Shape) {
        if let Some(layout) = &mut self.layout {
            layout.push(Layout { range, depth, comment_depth: 1, shape });
        }
    }

    /// Records the statement that started with `line`, given how many blocks were open before and after it.
    pub(super) fn place(&mut self, line: &'a str, before: usize, after: usize) {
        let shape = std::mem::replace(&mut self.shape, Shape::Line);
        let divides = std::mem::take(&mut self.divides);
        let Some(layout) = &mut self.layout else { return };
        let depth = if divides { after.saturating_sub(1) } else { before.min(after) };
        for part in &mut layout[self.placed..] {
            part.depth += depth;
            part.comment_depth += depth;
        }
        let mut first =
            Layout { range: range_in(self.source, line), depth, comment_depth: before, shape };
        if layout.len() == self.placed && usize::from(first.range.end()) < self.lines.end() {
            first.range = range(first.range.start().into(), self.lines.end());
            first.shape = if shape == Shape::Block { shape } else { Shape::Fixed };
        } else if shape == Shape::Block {
            first.shape = Shape::Line;
        }
        layout.insert(self.placed, first);
        self.placed = layout.len();
    }

    /// Leaves the whole diagram as it is written, since PlantUML may read it differently.
    pub(super) fn keep_layout(&mut self) {
        self.layout = None;
    }

    pub(super) fn take_layout(&mut self) -> Vec<Layout> {
        self.layout.take().unwrap_or_default()
    }

    pub(super) fn error_count(&self) -> usize {
        self.errors.len()
    }

    pub(super) fn report(&mut self, line: &'a str, fault: Fault<'a>) {
        if fault.is_syntax() {
            self.not_understood.push(self.range(line));
        }
        self.errors.push(fault.into_error(self.source, line, self.language));
    }

    pub(super) fn finish(mut self, body: Option<Body>) -> Diagram {
        self.errors.sort_by_key(|error| error.range.start());
        self.errors.dedup();
        let nothing = if self.not_understood.is_empty() { "empty" } else { "unknown" };
        Diagram {
            body: body.unwrap_or(Body::Other(nothing.into())),
            title: self.title,
            notes: self.notes,
            comments: self.lines.comments,
            directives: self.lines.directives,
            errors: self.errors,
            not_understood: self.not_understood,
        }
    }
}
