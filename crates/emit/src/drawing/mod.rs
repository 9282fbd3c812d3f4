//! Graphs as pictures: one description, written as SVG, Graphviz DOT or JSON.

mod causes;
mod dot;
mod svg;
mod vag;

use serde::Serialize;

pub use causes::of_causes;
pub use dot::dot;
pub use svg::svg;
pub use vag::of_vag;

const LINE_LENGTH: usize = 48;

#[derive(Debug, Serialize)]
pub struct Drawing {
    pub diagram: String,
    /// A node's id is its position here.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Debug, Default, Serialize)]
pub struct Node {
    pub id: usize,
    pub kind: NodeKind,
    pub label: String,
    pub condition: Vec<String>,
    pub control: Vec<String>,
    pub effect: Vec<String>,
    /// Of a decision table.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<String>,
    pub coverage: Option<Coverage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeKind {
    Start,
    End,
    #[default]
    Merge,
    Loop,
    Decision,
    Wait,
    Message,
    Cause,
    Intermediate,
    Effect,
    Table,
}

#[derive(Debug, Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub guard: String,
    pub coverage: Option<Coverage>,
}

/// The best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    Covered,
    Uncovered,
    Infeasible,
}

/// Blue, orange and grey stay apart for colour-blind readers, and the dashes say the same without colour.
#[derive(Clone, Copy)]
struct Paint {
    line: u32,
    fill: u32,
    is_dashed: bool,
}

impl Paint {
    fn of(coverage: Option<Coverage>) -> Self {
        let (line, fill, is_dashed) = match coverage {
            Some(Coverage::Covered) => (0x0072b2, 0xdceefa, false),
            Some(Coverage::Uncovered) => (0xd55e00, 0xfde8d4, true),
            Some(Coverage::Infeasible) => (0x999999, 0xeeeeee, true),
            None => (0x444444, 0xffffff, false),
        };
        Self { line, fill, is_dashed }
    }
}

impl Coverage {
    /// As `0xRRGGBB`.
    pub fn colour(self) -> u32 {
        Paint::of(Some(self)).line
    }
}

impl Node {
    /// The label, then each part under its name.
    fn lines(&self) -> Vec<String> {
        let parts =
            [("condition", &self.condition), ("control", &self.control), ("effect", &self.effect)];
        let mut lines = wrapped(&self.label);
        for (name, texts) in parts {
            lines.extend(texts.iter().flat_map(|text| wrapped(&format!("{name}: {text}"))));
        }
        lines.extend(self.rows.iter().cloned());
        lines
    }
}

/// Breaks text at spaces, and drops the control characters that XML forbids.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    for word in words.filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_LENGTH => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}
