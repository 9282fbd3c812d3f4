//! The lines written inside a state: `entry / …`, internal transitions, or prose.

use oclave_model::{TextRange, TextSize};
use oclave_syntax::diagram::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Entry,
    Do,
    Exit,
    /// An internal transition, whose whole label follows.
    Internal,
}

const KEYWORDS: [(&str, Role); 9] = [
    ("entry", Role::Entry),
    ("enter", Role::Entry),
    ("on entry", Role::Entry),
    ("onentry", Role::Entry),
    ("do", Role::Do),
    ("exit", Role::Exit),
    ("on exit", Role::Exit),
    ("onexit", Role::Exit),
    ("internal", Role::Internal),
];

/// The behaviours in a description. A line that starts none continues the one before, or is prose.
pub(super) fn behaviours(description: &Text) -> Vec<(Role, Text)> {
    let text = description.as_str();
    let mut found: Vec<(Role, std::ops::Range<usize>)> = Vec::new();
    let mut start = 0;
    for line in text.split("\\n") {
        let end = start + line.len();
        match (opening(line), found.last_mut()) {
            (Some((role, rest)), _) => found.push((role, end - rest.len()..end)),
            (None, Some((_, last))) => last.end = end,
            (None, None) => {}
        }
        start = end + "\\n".len();
    }
    let piece = |range: std::ops::Range<usize>| {
        let offset = description.range.start() + TextSize::new(range.start as u32);
        Text {
            range: TextRange::at(offset, TextSize::of(&text[range.clone()])),
            text: text[range].into(),
        }
    };
    found.into_iter().map(|(role, range)| (role, piece(range))).collect()
}

/// The behaviour that a line opens, and the rest of the line.
fn opening(line: &str) -> Option<(Role, &str)> {
    let line = line.trim_start();
    let bare = line.trim_start_matches(['/', '*', '_', ' ']);
    for (keyword, role) in KEYWORDS {
        let Some((head, rest)) = bare.split_at_checked(keyword.len()) else { continue };
        let body = rest.trim_start_matches(['*', '_', ' ', '\t']).strip_prefix(['/', ':']);
        let body = body.or(rest.strip_prefix(' ').filter(|_| line.starts_with('/')));
        if let Some(body) = body.filter(|_| head.eq_ignore_ascii_case(keyword)) {
            return Some((role, body.trim_start_matches("**").trim_start()));
        }
    }
    let trigger = super::prose::split(line).filter(|parts| !parts.effect.is_empty())?.trigger;
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let name = trigger.split_once('(').map_or(trigger, |(name, _)| name);
    name.split(',').all(|name| is_name(name.trim())).then_some((Role::Internal, line))
}
