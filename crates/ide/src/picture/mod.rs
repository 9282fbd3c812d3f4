//! The diagram itself, coloured by coverage, as PlantUML.

mod brush;
mod statements;

use oclave_model::{Db, Diagram, TextRange, TextSize, file_range, parsed};
use oclave_syntax::Lines;

use crate::Mark;
use brush::Brush;

/// PlantUML that needs no other file of the project.
pub struct Picture {
    pub lines: Vec<String>,
    /// For each line, where in the file it was written.
    pub origins: Vec<TextSize>,
}

impl Picture {
    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }

    fn insert(&mut self, position: usize, line: &str, origin: TextSize) {
        self.lines.insert(position, line.into());
        self.origins.insert(position, origin);
    }
}

/// A diagram that includes what oclave does not read, such as the standard library, stays as written.
pub fn picture<'db>(db: &'db dyn Db, diagram: Diagram<'db>, marks: &[Mark]) -> Picture {
    let (parsed, source, start) = (parsed(db, diagram), diagram.source(db), diagram.offset(db));
    let mut picture = if parsed.is_incomplete {
        edited(source, Vec::new(), |offset| start + offset)
    } else {
        let mut brush = Brush::new(&parsed.text, marks);
        brush.body(&parsed.tree.body);
        edited(&parsed.text, brush.finish(), |offset| {
            file_range(db, diagram, TextRange::empty(offset)).start()
        })
    };
    // A fenced block in Markdown needs neither line.
    let starts = |line: Option<&String>, word| line.is_some_and(|it| it.trim().starts_with(word));
    if !starts(picture.lines.first(), "@start") {
        picture.insert(0, "@startuml", start);
    }
    if !starts(picture.lines.last(), "@end") {
        picture.insert(picture.lines.len(), "@enduml", start);
    }
    if !parsed.is_incomplete {
        source.lines().rev().filter(is_for_plantuml).for_each(|it| picture.insert(1, it, start));
    }
    picture
}

/// What the preprocessor drops, though it changes the drawing.
fn is_for_plantuml(line: &&str) -> bool {
    line.trim_start().starts_with("!theme ") && !line.contains(" from ")
}

/// `insertions` are in order.
fn edited(
    text: &str,
    insertions: Vec<(TextSize, String)>,
    origin: impl Fn(TextSize) -> TextSize,
) -> Picture {
    let mut picture = Picture { lines: Vec::new(), origins: Vec::new() };
    let (index, mut insertions) = (Lines::new(text), insertions.into_iter().peekable());
    let mut start = 0;
    while start < text.len() {
        let offset = TextSize::new(start as u32);
        let end = start + index.around(offset).1.len();
        let mut line = String::new();
        while let Some((at, addition)) = insertions.next_if(|(at, _)| usize::from(*at) <= end) {
            let at = usize::from(at).max(start);
            line.extend([&text[start..at], &addition]);
            start = at;
        }
        line += &text[start..end];
        picture.lines.extend(line.split('\n').map(String::from));
        picture.origins.resize(picture.lines.len(), origin(offset));
        start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    picture
}
