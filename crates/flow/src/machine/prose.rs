//! Finds `trigger [guard] / effect` in a label that may be any text.

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Parts<'a> {
    pub(super) trigger: &'a str,
    pub(super) guard: &'a str,
    pub(super) effect: &'a str,
}

/// `None` for a label with neither a guard nor an effect.
pub(super) fn split(label: &str) -> Option<Parts<'_>> {
    let slash = outside_brackets(label).find(|&(at, c)| c == '/' && starts_effect(label, at));
    let (head, effect) = slash.map_or((label, ""), |(at, _)| (&label[..at], &label[at + 1..]));
    let (trigger, guard, effect) = match (bracketed(head), bracketed(effect)) {
        (Some((before, guard, after)), _) if slash.is_none() => (before, guard, after),
        (Some((before, guard, _)), _) => (before, guard, effect),
        (None, Some((before, guard, ""))) => (head, guard, before),
        (None, _) => (head, slash.map(|_| "")?, effect),
    };
    Some(Parts { trigger: trigger.trim(), guard: guard.trim(), effect: effect.trim() })
}

/// The characters that no bracket or quote encloses, the outermost brackets among them.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut is_quoted) = (0u32, false);
    text.char_indices().filter(move |&(_, character)| {
        let before = depth;
        match character {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        !is_quoted && before.min(depth) == 0
    })
}

/// The slashes of `ACK/NACK`, `exit/SIGTERM/SIGKILL` and `PUT /orders` belong to the trigger.
fn starts_effect(label: &str, slash: usize) -> bool {
    let (head, rest) = (&label[..slash], &label[slash + 1..]);
    if head.is_empty() || head.trim_end().ends_with([']', ')']) || rest.starts_with(' ') {
        return true;
    }
    let is_word = |text: &str| !text.contains('/') && !text.ends_with(' ');
    rest.contains(['(', '=', ';']) && !head.contains('/')
        || is_word(head) && is_word(rest) && rest.starts_with(char::is_lowercase)
}

/// What stands before, in and after the guard. Several pairs of brackets are one guard, and keep them.
fn bracketed(text: &str) -> Option<(&str, &str, &str)> {
    let brackets: Vec<_> = outside_brackets(text).filter(|(_, c)| matches!(c, '[' | ']')).collect();
    let (&(open, '['), &(close, ']')) = (brackets.first()?, brackets.last()?) else { return None };
    let (before, after) = (&text[..open], text[close + 1..].trim());
    let guard = if brackets.len() == 2 { &text[open + 1..close] } else { &text[open..=close] };
    Some((before, guard, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_split_as_their_authors_mean() {
        for (label, expected) in [
            ("coin [enough] / unlock", ["coin", "enough", "unlock"]),
            ("go[ready()]/start(); log()", ["go", "ready()", "start(); log()"]),
            ("tick/count", ["tick", "", "count"]),
            ("/boot()", ["", "", "boot()"]),
            ("[a / b > 1] switch off", ["", "a / b > 1", "switch off"]),
            ("[hot] OR [cold] warn", ["", "[hot] OR [cold]", "warn"]),
            ("join(n)/refuse() [n > 3]", ["join(n)", "n > 3", "refuse()"]),
            ("put(a[1]) / b[2] = 0", ["put(a[1])", "", "b[2] = 0"]),
        ] {
            let Parts { trigger, guard, effect } = split(label).unwrap();
            assert_eq!([trigger, guard, effect], expected);
        }
        for label in ["YES/NO", "GET /users/{id}", "quit/TERM/KILL", "open the door", "x ] y ["] {
            assert_eq!(split(label), None, "{label}");
        }
    }
}
