//! The type that a name's uses suggest.

use crate::text::find_word;

const COMPARISONS: [char; 6] = ['=', '<', '>', '!', ':', ' '];

/// From the first literal that the name is compared with or given. Numbers are the commonest.
pub(super) fn type_of_name(text: &str, name: &str) -> &'static str {
    let mut uses = find_word(text, name).map(|range| &text[range.end().into()..]);
    let compared = |rest: &str| {
        let value = rest.trim_start_matches(COMPARISONS);
        rest[..rest.len() - value.len()]
            .contains(['=', '<', '>'])
            .then(|| type_of_literal(value))?
    };
    uses.find_map(compared).unwrap_or("Integer")
}

/// Of the literal that `text` starts with.
pub(super) fn type_of_literal(text: &str) -> Option<&'static str> {
    let is_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '-');
    match text.split(|letter| !is_part(letter)).next()? {
        _ if text.starts_with(['\'', '"']) => Some("String"),
        "true" | "false" => Some("Boolean"),
        word if word.parse::<i128>().is_ok() => Some("Integer"),
        word => (word.contains('.') && word.parse::<f64>().is_ok()).then_some("Real"),
    }
}
