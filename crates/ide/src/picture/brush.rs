//! PlantUML's ways of colouring a label, an arrow and a state. Each only inserts text.

use oclave_emit::drawing::Coverage;
use oclave_flow::ElementKind;
use oclave_model::{TextRange, TextSize};
use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::state::State;

use crate::{Mark, combined};

pub(super) struct Brush<'a> {
    text: &'a str,
    marks: &'a [Mark],
    insertions: Vec<(TextSize, String)>,
}

impl<'a> Brush<'a> {
    pub(super) fn new(text: &'a str, marks: &'a [Mark]) -> Self {
        Self { text, marks, insertions: Vec::new() }
    }

    pub(super) fn finish(mut self) -> Vec<(TextSize, String)> {
        self.insertions.sort_by_key(|(offset, _)| *offset);
        self.insertions
    }

    fn marks_in(&self, range: TextRange) -> &'a [Mark] {
        let before = |offset| self.marks.partition_point(|mark| mark.range.start() < offset);
        &self.marks[before(range.start())..before(range.end())]
    }

    /// Of what starts in `range`, other than states.
    pub(super) fn coverage(&self, range: TextRange) -> Option<Coverage> {
        let marks = self.marks_in(range).iter().filter(|mark| mark.kind != ElementKind::State);
        combined(marks).map(|mark| mark.coverage)
    }

    /// Colours the labels by what starts in `range`.
    pub(super) fn labels<'t>(
        &mut self,
        range: TextRange,
        labels: impl IntoIterator<Item = &'t Text>,
    ) {
        let Some(coverage) = self.coverage(range) else { return };
        for row in labels.into_iter().flat_map(rows) {
            self.row(row, coverage);
        }
    }

    /// For a label whose rows are messages of their own.
    pub(super) fn each_row(&mut self, label: &Text) {
        let mut coverage = None;
        for row in rows(label) {
            coverage = self.coverage(row).or(coverage);
            coverage.inspect(|&coverage| self.row(row, coverage));
        }
    }

    fn row(&mut self, row: TextRange, coverage: Coverage) {
        // Lists, headings, tables, rules and comments are known by how a row starts.
        if !["* ", "# ", "=", "|", "--", "..", "__", "'"]
            .iter()
            .any(|start| self.text[row].starts_with(start))
        {
            let (open, close) = tags(coverage);
            self.insertions.extend([(row.start(), open), (row.end(), close)]);
        }
    }

    /// Gives a word to a header that has no label, such as a bare `else`.
    pub(super) fn caption(&mut self, header: TextRange, word: &str) {
        if let Some((open, close)) = self.coverage(header).map(tags) {
            self.insertions.push((header.end(), format!(" {open}{word}{close}")));
        }
    }

    /// The arrow stands in `statement`, outside all of `texts`.
    pub(super) fn arrow(&mut self, statement: TextRange, texts: &[Option<&Text>]) {
        let Some(coverage) = self.coverage(statement) else { return };
        let offset = |index: usize| statement.start() + TextSize::new(index as u32);
        let is_free =
            |index: usize| !texts.iter().flatten().any(|text| text.range.contains(offset(index)));
        let line = &self.text[statement];
        let Some((dash, _)) = line.match_indices('-').find(|(index, _)| is_free(*index)) else {
            return;
        };
        let shaft = |it: char| it == '-' || it.is_ascii_alphabetic();
        let rest = line[dash..].trim_start_matches(shaft);
        let is_styled = rest.starts_with('[') && !rest[1..].starts_with(['*', 'H']);
        let bold = if coverage == Coverage::Uncovered { ",bold" } else { "" };
        let style = format!("#{:06X}{bold}", coverage.colour());
        self.insertions.push(match rest.find(']').filter(|_| is_styled) {
            Some(end) => (offset(line.len() - rest.len() + end), format!(",{style}")),
            None => (offset(dash + 1), format!("[{style}]")),
        });
    }

    /// `None` unless the state's mark stands at this mention of it.
    fn border(&self, name: &Text) -> Option<String> {
        let mark = self.marks_in(name.range).iter().find(|it| it.kind == ElementKind::State)?;
        let line = match mark.coverage {
            Coverage::Covered => "",
            Coverage::Uncovered => "[bold]",
            Coverage::Infeasible => "[dotted]",
        };
        Some(format!(" ##{line}{:06X}", mark.coverage.colour()))
    }

    pub(super) fn declared_state(&mut self, statement: TextRange, state: &State) {
        let words = [&state.name].into_iter().chain(&state.display).chain(&state.stereotypes);
        let start = words.map(|text| text.range.end()).max().unwrap_or(statement.end());
        let rest = &self.text[TextRange::new(start, statement.end())];
        let tail = rest.trim_start_matches(['"', '>']);
        let follows = tail.trim_start_matches([' ', '\t']).chars().next();
        // A colour or a link of the user's own has a fixed place before the border, and is left alone.
        if follows.is_none_or(|it| matches!(it, '{' | ':' | '\r' | '\n')) {
            let border = self.border(&state.name);
            self.insertions.extend(border.map(|it| (statement.end() - TextSize::of(tail), it)));
        }
    }

    /// It is declared on the next line, since a declaration elsewhere would move it out of its parent.
    pub(super) fn mentioned_state(&mut self, statement: TextRange, name: &Text) {
        let is_word = name.text.chars().all(|it| it.is_alphanumeric() || it == '_');
        if let Some(border) = self.border(name).filter(|_| is_word) {
            self.insertions.push((statement.end(), format!("\nstate {}{border}", name.text)));
        }
    }
}

/// Weight and a line through the words say the same as the colour, for those who cannot see it.
fn tags(coverage: Coverage) -> (String, String) {
    let (open, close) = match coverage {
        Coverage::Covered => ("", ""),
        Coverage::Uncovered => ("<b>", "</b>"),
        Coverage::Infeasible => ("<s>", "</s>"),
    };
    (format!("<color:#{:06X}>{open}", coverage.colour()), format!("{close}</color>"))
}

/// Markup ends with its row, at a line break or at a written `\n`, `\l` or `\r`.
fn rows(label: &Text) -> impl Iterator<Item = TextRange> {
    let text = label.as_str();
    let lines = text.split(['\n', '\r']).flat_map(|line| line.split("\\n"));
    let rows = lines.flat_map(|row| row.split("\\l")).flat_map(|row| row.split("\\r"));
    rows.map(str::trim).filter(|row| !row.is_empty() && !row.ends_with('\\')).map(move |row| {
        let offset = TextSize::new((row.as_ptr().addr() - text.as_ptr().addr()) as u32);
        TextRange::at(label.range.start() + offset, TextSize::of(row))
    })
}
