//! What the words on a branch or a loop say about its condition.

const AFFIRMING: [&str; 12] =
    ["yes", "y", "true", "ja", "oui", "si", "sí", "sim", "tak", "да", "是", "はい"];
const DENYING: [&str; 13] =
    ["no", "n", "false", "nein", "non", "não", "nee", "nej", "nie", "нет", "否", "いいえ", "not"];
const ENDLESS: [&str; 7] =
    ["forever", "infinite", "infinitely", "endless", "endlessly", "indefinitely", "∞"];

/// `yes` and `no, try again` say whether the condition holds; `no slot is free` is a condition of its own.
pub(super) fn sense_of(label: &str) -> Option<bool> {
    let label = label.to_lowercase();
    let head = label.split([',', ':', ';', '(', '-', '–', '/']).next()?;
    let word = head.trim_matches(|c: char| !c.is_alphanumeric());
    AFFIRMING.contains(&word).then_some(true).or(DENYING.contains(&word).then_some(false))
}

pub(super) fn is_else(label: &str) -> bool {
    ["", "else", "otherwise", "default"].contains(&&*label.to_lowercase())
}

/// The value of a loop's condition that has only one.
pub(super) fn constant(condition: &str) -> Option<bool> {
    let condition = condition.to_lowercase();
    let words: Vec<_> = condition.split(|c: char| !c.is_alphanumeric() && c != '∞').collect();
    match condition.as_str() {
        "true" | "1" | "always" | "for ever" | "ever" => Some(true),
        "false" | "0" | "never" => Some(false),
        _ if condition.ends_with('?') || words.len() > 3 => None,
        _ => words.iter().any(|word| ENDLESS.contains(word)).then_some(true),
    }
}
