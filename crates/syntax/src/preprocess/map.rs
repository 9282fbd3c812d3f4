//! The way back from expanded text to what the user wrote.

use super::{Origin, SourceId};
use crate::{TextRange, TextSize};

/// Leads from expanded text back to what the user wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExpansionMap {
    /// They cover the expanded text in order. None means that it is the diagram's own text.
    segments: Vec<Segment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Segment {
    pub(super) expanded: TextRange,
    pub(super) origin: Origin,
    /// The text is a copy of its origin.
    pub(super) is_exact: bool,
    /// The `!include` in the diagram's own text that led to it.
    pub(super) include: Option<TextRange>,
}

impl Segment {
    /// The origin of the part of `range` that lies in this segment.
    fn origin_of(&self, range: TextRange) -> Origin {
        if !self.is_exact {
            return self.origin;
        }
        let moved = |offset: TextSize| {
            offset.clamp(self.expanded.start(), self.expanded.end()) - self.expanded.start()
                + self.origin.range.start()
        };
        Origin { range: TextRange::new(moved(range.start()), moved(range.end())), ..self.origin }
    }
}

impl ExpansionMap {
    pub(super) fn push(&mut self, next: Segment) {
        match self.segments.last_mut() {
            Some(last)
                if last.is_exact
                    && next.is_exact
                    && (last.origin.source, last.origin.range.end(), last.include)
                        == (next.origin.source, next.origin.range.start(), next.include) =>
            {
                last.expanded = last.expanded.cover(next.expanded);
                last.origin.range = last.origin.range.cover(next.origin.range);
            }
            _ => self.segments.push(next),
        }
    }

    /// The segments in which `range` starts and ends.
    fn ends(&self, range: TextRange) -> Option<[&Segment; 2]> {
        let last = self.segments.len().checked_sub(1)?;
        let first = self
            .segments
            .partition_point(|segment| segment.expanded.end() <= range.start())
            .min(last);
        let end = self
            .segments
            .partition_point(|segment| segment.expanded.end() < range.end())
            .clamp(first, last);
        Some([&self.segments[first], &self.segments[end]])
    }

    /// Where `range` of the expanded text was written. Text that a macro made maps to the macro's use.
    pub fn origin(&self, range: TextRange) -> Origin {
        let Some(ends) = self.ends(range) else { return Origin { source: SourceId::MAIN, range } };
        let [first, last] = ends.map(|segment| segment.origin_of(range));
        if first.source == last.source {
            Origin { range: first.range.cover(last.range), ..first }
        } else {
            first
        }
    }

    /// The same, but only if the text stands there letter for letter, so that it may be edited.
    pub fn exact_origin(&self, range: TextRange) -> Option<Origin> {
        self.ends(range)
            .is_none_or(|[first, last]| first == last && first.is_exact)
            .then(|| self.origin(range))
    }

    /// The range in the diagram's own text that gave `range`: for included text, the `!include` line.
    pub fn main_range(&self, range: TextRange) -> TextRange {
        let Some(ends) = self.ends(range) else { return range };
        let [first, last] =
            ends.map(|segment| segment.include.unwrap_or(segment.origin_of(range).range));
        first.cover(last)
    }
}
