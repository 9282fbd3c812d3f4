//! The lines of a diagram that say something, with comments and directives set aside.

use super::Directive;
use crate::TextRange;
use crate::span::{directive, joined_line, range, range_in};

pub(crate) struct Lines<'a> {
    source: &'a str,
    position: usize,
    /// Where the line last given ends.
    end: usize,
    pub(super) comments: Vec<TextRange>,
    pub(super) directives: Vec<Directive>,
    /// How many directives know their target.
    targeted: usize,
}

/// A place to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    position: usize,
    end: usize,
    comments: usize,
    directives: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        let position = source.len() - source.trim_start_matches('\u{feff}').len();
        Lines {
            source,
            position,
            end: 0,
            comments: Vec::new(),
            directives: Vec::new(),
            targeted: 0,
        }
    }

    /// Where the line last given ends.
    pub(crate) fn end(&self) -> usize {
        self.end
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            position: self.position,
            end: self.end,
            comments: self.comments.len(),
            directives: self.directives.len(),
        }
    }

    pub(super) fn reset(&mut self, mark: Mark) {
        (self.position, self.end, self.targeted) = (mark.position, mark.end, mark.directives);
        self.comments.truncate(mark.comments);
        self.directives.truncate(mark.directives);
    }

    pub(super) fn skip_rest(&mut self) {
        self.position = self.source.len();
    }

    /// Takes the next line if `accept` likes it.
    pub(super) fn next_if(&mut self, accept: impl FnOnce(&'a str) -> bool) -> Option<&'a str> {
        let mark = self.mark();
        let line = self.next().filter(|line| accept(line));
        if line.is_none() {
            self.reset(mark);
        }
        line
    }

    pub(super) fn has_more(&mut self) -> bool {
        let mark = self.mark();
        let has_more = self.next().is_some();
        self.reset(mark);
        has_more
    }

    /// Whether the next character that is not blank could start a line of just `{`.
    pub(super) fn may_be_at_brace(&self) -> bool {
        self.source[self.position..].trim_ascii_start().starts_with(['{', '\'', '/'])
    }

    fn raw(&mut self) -> Option<&'a str> {
        let (line, next) =
            (self.position < self.source.len()).then(|| joined_line(self.source, self.position))?;
        self.position = next;
        Some(line.trim())
    }

    /// Sets aside a `/' '/` comment at either end of `line`.
    fn without_comment(&mut self, line: &'a str) -> &'a str {
        if let Some(inner) = line.strip_prefix("/'") {
            if let Some((comment, rest)) = inner.split_once("'/") {
                self.comments.push(range_in(self.source, comment));
                // A line that starts and ends as a comment is all comment.
                return if rest.ends_with("'/") { &rest[..0] } else { rest.trim_start() };
            }
            if !line.starts_with("/'/") {
                self.long_comment(line);
            }
            return &line[..0];
        }
        let Some((rest, comment)) = line.strip_suffix("'/").and_then(|line| line.rsplit_once("/'"))
        else {
            return line;
        };
        self.comments.push(range_in(self.source, comment));
        rest.trim_end()
    }

    fn long_comment(&mut self, first: &'a str) {
        let opening = range_in(self.source, &first[..2]);
        while let Some(line) = self.raw() {
            if let Some(last) = line.strip_suffix("'/") {
                self.comments
                    .push(range(opening.end().into(), range_in(self.source, last).end().into()));
                return;
            }
        }
        self.comments.push(range(opening.end().into(), self.source.len()));
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    /// The next line that is neither blank nor a comment, trimmed. Ends at `@enduml`.
    fn next(&mut self) -> Option<&'a str> {
        loop {
            let line = self.raw()?;
            if line.starts_with('\'') {
                self.directives.extend(directive(self.source, line));
                continue;
            }
            let line = self.without_comment(line);
            if line.starts_with('@')
                && line.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("@end"))
            {
                self.skip_rest();
            } else if !line.is_empty() {
                let range = range_in(self.source, line);
                self.directives[self.targeted..]
                    .iter_mut()
                    .for_each(|directive| directive.target = range.start());
                (self.targeted, self.end) = (self.directives.len(), range.end().into());
                return Some(line);
            }
        }
    }
}
